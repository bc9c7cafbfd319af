; One gave way to `fshl`, and the other states its 128 bits as an integer.
; RUN: --from 14 --to 17..22
;= 17..22 converts
; LOOK: assembly -mcpu=z14
; THEN: verllf
; THEN: vacq
; LACKS: llvm.

target triple = "s390x-unknown-linux-gnu"

declare <4 x i32> @llvm.s390.verllf(<4 x i32>, i32)
declare <16 x i8> @llvm.s390.vacq(<16 x i8>, <16 x i8>, <16 x i8>)

define <4 x i32> @rotate(<4 x i32> %a, i32 %amount) {
  %turned = call <4 x i32> @llvm.s390.verllf(<4 x i32> %a, i32 %amount)
  ret <4 x i32> %turned
}

define <16 x i8> @add(<16 x i8> %a, <16 x i8> %b, <16 x i8> %carry) {
  %sum = call <16 x i8> @llvm.s390.vacq(<16 x i8> %a, <16 x i8> %b, <16 x i8> %carry)
  ret <16 x i8> %sum
}
