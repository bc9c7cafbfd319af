; Without AVX this result takes two registers, and neither is restored.
; RUN: --to 14,16
;= 14,16 converts
; EXIT: 42 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

define preserve_allcc <8 x i32> @twice(<8 x i32> %v) noinline {
  %sum = add <8 x i32> %v, %v
  ret <8 x i32> %sum
}

define i32 @main() {
  %v = call preserve_allcc <8 x i32> @twice(<8 x i32> splat (i32 21))
  %last = extractelement <8 x i32> %v, i32 7
  ret i32 %last
}
