; What older back ends for AMD have under other names, or for `i32` only.
; RUN: --to 11,14..19
;= 11,14..19 converts
; LOOK: assembly -mcpu=gfx900
; COUNT: 3 v_readfirstlane_b32
; HAS: v_ldexp_f32
; HAS: v_frexp_mant_f64
; HAS: v_frexp_exp_i32_f64
; HAS: v_exp_f32
; HAS: v_log_f32
; LACKS: llvm.

target triple = "amdgcn-amd-amdhsa"

define float @scale(float %x, i32 %n) {
  %uniform = call i32 @llvm.amdgcn.readfirstlane(i32 %n)
  %scaled = call float @llvm.ldexp(float %x, i32 %uniform)
  %power = call float @llvm.amdgcn.exp2(float %scaled)
  %back = call float @llvm.amdgcn.log(float %power)
  ret float %back
}

define { double, i32 } @split(double %x) {
  %uniform = call double @llvm.amdgcn.readfirstlane(double %x)
  %parts = call { double, i32 } @llvm.frexp(double %uniform)
  ret { double, i32 } %parts
}
