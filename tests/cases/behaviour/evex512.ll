; LLVM 18 to 21 use 512-bit registers only with a feature of their own.
; RUN: --to 17..22
;= 17..22 converts
; RUN: --from 14 --to 18,21
;= 18,21 converts
; LOOK: assembly
; HAS: vaddps[..]%zmm1, %zmm0, %zmm0

target triple = "x86_64-unknown-linux-gnu"

define <16 x float> @add(<16 x float> %a, <16 x float> %b) "target-cpu"="haswell" "target-features"="+avx512f" {
  %sum = fadd <16 x float> %a, %b
  ret <16 x float> %sum
}
