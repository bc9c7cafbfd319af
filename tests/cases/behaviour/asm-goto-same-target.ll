; Before LLVM 15 no block may be a target twice.
; RUN: --to 9..15
;= 9..15 converts
; EXIT: 8 opt -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  callbr void asm sideeffect "jmp ${2:l}", "r,!i,!i,!i"(i32 0) to label %on [label %away, label %away, label %on]
on:
  ret i32 1
away:
  %status = phi i32 [ 8, %entry ], [ 8, %entry ]
  ret i32 %status
}
