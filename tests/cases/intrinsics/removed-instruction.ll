; The instruction went with its intrinsic, so a newer release would call a function of that name.
; RUN: --from 14 --to 18,19,22
;= 18 converts
;= 19,22 Unsupported: in function @power: the intrinsic `llvm.x86.avx512.exp2.pd` has no form in the dialect; the dialects that have it are 3.8 to 18

target triple = "x86_64-unknown-linux-gnu"

declare <8 x double> @llvm.x86.avx512.exp2.pd(<8 x double>, <8 x double>, i8, i32)

define <8 x double> @power(<8 x double> %x) {
  %power = call <8 x double> @llvm.x86.avx512.exp2.pd(<8 x double> %x, <8 x double> %x, i8 -1, i32 4)
  ret <8 x double> %power
}
