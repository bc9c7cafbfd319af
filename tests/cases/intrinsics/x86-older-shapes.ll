; Instructions that old releases reach by another intrinsic, or by plain IR.
; RUN: --to 5..11
;= 5..11 converts
; LOOK: assembly -mcpu=haswell
; HAS: vpavgb
; HAS: adc
; HAS: sbb
; HAS: rdtscp
; HAS: vfmaddsub
; LACKS: llvm.

target triple = "x86_64-unknown-linux-gnu"

define <16 x i8> @average(<16 x i8> %a, <16 x i8> %b) {
  %mean = call <16 x i8> @llvm.x86.sse2.pavg.b(<16 x i8> %a, <16 x i8> %b)
  ret <16 x i8> %mean
}

define { i8, i64 } @add(i8 %carry, i64 %a, i64 %b) {
  %sum = call { i8, i64 } @llvm.x86.addcarry.64(i8 %carry, i64 %a, i64 %b)
  ret { i8, i64 } %sum
}

define { i8, i32 } @subtract(i8 %borrow, i32 %a, i32 %b) {
  %difference = call { i8, i32 } @llvm.x86.subborrow.32(i8 %borrow, i32 %a, i32 %b)
  ret { i8, i32 } %difference
}

define { i64, i32 } @time() {
  %time = call { i64, i32 } @llvm.x86.rdtscp()
  ret { i64, i32 } %time
}

define <8 x float> @alternate(<8 x float> %a, <8 x float> %b, <8 x float> %c) {
  %result = call <8 x float> @llvm.x86.fma.vfmaddsub.ps.256(<8 x float> %a, <8 x float> %b, <8 x float> %c)
  ret <8 x float> %result
}
