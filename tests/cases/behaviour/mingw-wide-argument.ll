; Windows passes `i128` by address in every release, also under a triple that only says `mingw32`.
; RUN: --to 7,14,17
;= 7,14,17 converts
; HAS: @last(i64, i64, i64, i64, i64, i128)
; LACKS: byval

target triple = "x86_64-w64-mingw32"

declare i64 @last(i64, i64, i64, i64, i64, i128)

define i64 @f(i128 %wide) {
  %result = call i64 @last(i64 1, i64 2, i64 3, i64 4, i64 5, i128 %wide)
  ret i64 %result
}
