; LLVM 14 splits this argument between a register and the stack, and later releases must do the same.
; RUN: --from 14 --to 14,18,22
;= 14,18,22 converts
; EXIT: 13 opt -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

define i64 @words(i64, i64, i64, i64, i64, i64 %low, i64 %high) noinline {
  %sum = add i64 %low, %high
  ret i64 %sum
}

define i64 @wide(i64, i64, i64, i64, i64, i128 %both) noinline {
  %top = lshr i128 %both, 64
  %high = trunc i128 %top to i64
  ret i64 %high
}

@takes.words = global i64 (i64, i64, i64, i64, i64, i128)* bitcast (i64 (i64, i64, i64, i64, i64, i64, i64)* @words to i64 (i64, i64, i64, i64, i64, i128)*)
@takes.wide = global i64 (i64, i64, i64, i64, i64, i64, i64)* bitcast (i64 (i64, i64, i64, i64, i64, i128)* @wide to i64 (i64, i64, i64, i64, i64, i64, i64)*)

define i32 @main() {
  %words = load volatile i64 (i64, i64, i64, i64, i64, i128)*, i64 (i64, i64, i64, i64, i64, i128)** @takes.words
  %wide = load volatile i64 (i64, i64, i64, i64, i64, i64, i64)*, i64 (i64, i64, i64, i64, i64, i64, i64)** @takes.wide
  %six = call i64 %words(i64 0, i64 0, i64 0, i64 0, i64 0, i128 18446744073709551621)
  %seven = call i64 %wide(i64 0, i64 0, i64 0, i64 0, i64 0, i64 1, i64 7)
  %sum = add i64 %six, %seven
  %status = trunc i64 %sum to i32
  ret i32 %status
}
