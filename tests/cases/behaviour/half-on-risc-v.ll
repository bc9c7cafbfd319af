; A half in a wider register needs ones above it, and the library takes it in a float register.
; RUN: --to 11
;= 11 converts
; HAS: or i32 [..], -65536
; RUN: --to 11,14
;= 11,14 converts
; HAS: define internal float @[..](i16

target triple = "riscv64-unknown-linux-gnu"

define half @twice(half %h) {
  %sum = fadd half %h, %h
  ret half %sum
}
