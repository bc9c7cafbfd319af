; Before LLVM 14 tied inputs come after the labels. The result serves only the path that falls through.
; RUN: --to 11..17
;= 11..17 converts
; RUN: --through 11 --to 14,22
;= 14,22 converts
; EXIT: 12 opt -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @step(i32 %x) noinline {
  %next = callbr i32 asm sideeffect "addl $1, $0; cmpl $$5, $2; jg ${3:l}", "=r,i,0,!i,~{flags}"(i32 1, i32 %x) to label %on [label %away]
on:
  ret i32 %next
away:
  ret i32 10
}

define i32 @main() {
  %two = call i32 @step(i32 1)
  %ten = call i32 @step(i32 7)
  %sum = add i32 %two, %ten
  ret i32 %sum
}
