; Their signature is stated in another way from 9 on, and is the same.
; RUN: --to 5..9
;= 5..9 converts
; LOOK: assembly
; THEN: ld3
; THEN: ld2r

target triple = "aarch64-unknown-linux-gnu"

define <16 x i8> @green(ptr %pixels) {
  %planes = call { <16 x i8>, <16 x i8>, <16 x i8> } @llvm.aarch64.neon.ld3.v16i8.p0(ptr %pixels)
  %green = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %planes, 1
  ret <16 x i8> %green
}

define <4 x float> @second(ptr %pair) {
  %both = call { <4 x float>, <4 x float> } @llvm.aarch64.neon.ld2r.v4f32.p0(ptr %pair)
  %second = extractvalue { <4 x float>, <4 x float> } %both, 1
  ret <4 x float> %second
}
