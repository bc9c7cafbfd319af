; The wrapper that keeps the registers would move the seventh argument.
; RUN: --to 16,17
;= 16 Unsupported: in function @last: a `preserve_most` or `preserve_all` function with this result, these arguments or this system has no form in the dialect; the oldest dialect that has it is 17
;= 17 converts

target triple = "x86_64-unknown-linux-gnu"

define preserve_mostcc i32 @last(i32, i32, i32, i32, i32, i32, i32 %seventh) {
  ret i32 %seventh
}
