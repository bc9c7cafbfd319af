; AVX-512's intrinsics once had a mask, which was an integer, and took bytes as words.
; RUN: --to 7,11,21
;= 7,11,21 converts
; LOOK: assembly -mcpu=icelake-server
; HAS: vaddps[..]{rz-sae}, %zmm1, %zmm0, %zmm0
; HAS: vpdpbusd[..]%xmm2, %xmm1, %xmm0
; HAS: vcompressps[..]%zmm0, %zmm1 {%k1}
; LACKS: llvm.

target triple = "x86_64-unknown-linux-gnu"

define <16 x float> @add(<16 x float> %a, <16 x float> %b) {
  %sum = call <16 x float> @llvm.x86.avx512.add.ps.512(<16 x float> %a, <16 x float> %b, i32 11)
  ret <16 x float> %sum
}

define <4 x i32> @dot(<4 x i32> %sum, <16 x i8> %a, <16 x i8> %b) {
  %more = call <4 x i32> @llvm.x86.avx512.vpdpbusd.128(<4 x i32> %sum, <16 x i8> %a, <16 x i8> %b)
  ret <4 x i32> %more
}

define <16 x float> @pack(<16 x float> %a, <16 x float> %rest, i16 %bits) {
  %mask = bitcast i16 %bits to <16 x i1>
  %packed = call <16 x float> @llvm.x86.avx512.mask.compress(<16 x float> %a, <16 x float> %rest, <16 x i1> %mask)
  ret <16 x float> %packed
}
