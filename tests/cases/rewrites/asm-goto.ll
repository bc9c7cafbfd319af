; A label of asm goto is reached in both forms.
; RUN: --to 11,14,15
;= 11,14,15 converts
; RUN: --through 14 --to 17
;= 17 converts
; EXIT: 2 -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
  callbr void asm sideeffect "jmp ${1:l}", "r,!i,~{flags}"(i32 0) to label %on [label %away]
on: ret i32 1
away: ret i32 2
}
