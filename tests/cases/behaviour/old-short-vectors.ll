; Code from before LLVM 10 keeps its lanes where its own callers expect them.
; RUN: --from 7 --to 11,22
;= 11,22 converts
; HAS: define i32 @second(<2 x i64>

target triple = "x86_64-unknown-linux-gnu"

define i32 @second(<2 x i32> %v) {
  %lane = extractelement <2 x i32> %v, i32 1
  ret i32 %lane
}
