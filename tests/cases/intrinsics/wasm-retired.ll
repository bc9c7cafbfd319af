; LLVM dropped these without an upgrade, and would call a function of that name.
; RUN: --from 14 --to 14,19..22
;= 14,19..22 converts
; LOOK: assembly -mattr=+simd128
; THEN: i8x16.sub_sat_s
; THEN: i16x8.sub_sat_u
; LACKS: llvm.

target triple = "wasm32-unknown-unknown"

declare <16 x i8> @llvm.wasm.sub.sat.signed.v16i8(<16 x i8>, <16 x i8>)
declare <8 x i16> @llvm.wasm.sub.sat.unsigned.v8i16(<8 x i16>, <8 x i16>)

define <16 x i8> @bytes(<16 x i8> %a, <16 x i8> %b) {
  %difference = call <16 x i8> @llvm.wasm.sub.sat.signed.v16i8(<16 x i8> %a, <16 x i8> %b)
  ret <16 x i8> %difference
}

define <8 x i16> @shorts(<8 x i16> %a, <8 x i16> %b) {
  %difference = call <8 x i16> @llvm.wasm.sub.sat.unsigned.v8i16(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %difference
}
