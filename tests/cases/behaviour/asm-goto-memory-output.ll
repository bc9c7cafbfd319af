; A tied input that is not the last one also goes after the labels.
; RUN: --to 11..15
;= 11..15 converts
; RUN: --through 11 --to 14,22
;= 14,22 converts
; EXIT: 9 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
  %place = alloca i32
  store i32 4, ptr %place
  %same = callbr i32 asm sideeffect "addl $0, $1; jz ${4:l}", "=r,=*m,0,*m,!i,~{flags}"(ptr elementtype(i32) %place, i32 5, ptr elementtype(i32) %place) to label %on [label %away]
on:
  %sum = load i32, ptr %place
  ret i32 %sum
away:
  ret i32 1
}
