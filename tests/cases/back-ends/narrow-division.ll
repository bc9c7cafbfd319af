; The runtime library of a 32-bit target cannot divide 128 bits.
; RUN: --to 14 --emit ll
;= 14 converts
; LACKS: udiv

target triple = "i686-unknown-linux-gnu"

define i128 @f(i128 %a, i128 %b) {
  %c = udiv i128 %a, %b
  ret i128 %c
}
