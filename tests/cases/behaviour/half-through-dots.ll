; A variadic callee looks for it among the vector registers.
; RUN: --to 7,14
;= 7,14 converts
; EXIT: 3 -O0 -O2 with native/variadic-half.ll

target triple = "x86_64-unknown-linux-gnu"

declare i32 @first_half(i32, ...)

define i32 @main() {
  %whole = call i32 (i32, ...) @first_half(i32 1, half 3.0)
  ret i32 %whole
}
