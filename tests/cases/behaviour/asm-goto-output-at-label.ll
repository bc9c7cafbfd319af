; An older back end leaves the result undefined at a label.
; RUN: --to 15,17
;= 15 Unsupported: in function @f: a `callbr` whose result reaches every target has no form in the dialect; the oldest dialect that has it is 17
;= 17 converts

target triple = "x86_64-unknown-linux-gnu"

define i32 @f() {
  %result = callbr i32 asm "", "=r,!i"() to label %on [label %away]
on:
  ret i32 0
away:
  ret i32 %result
}
