; Before LLVM 13 no runtime takes the vector instructions, and without them this argument is scalars.
; RUN: --to 12..14
;= 12 Unsupported: in function @first: passing a vector with `simd128` has no form in the dialect; the oldest dialect that has it is 13
;= 13,14 converts

target triple = "wasm32-unknown-unknown"

define i16 @first(<4 x i16> %v) "target-features"="+simd128" {
  %lane = extractelement <4 x i16> %v, i32 0
  ret i16 %lane
}
