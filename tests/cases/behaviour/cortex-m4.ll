; A unit for floats alone, with 16 registers, in each spelling.
; RUN: --to 5..11
;= 5..11 converts
; LOOK: assembly
; HAS: vadd.f32[..]s0, s0, s1
; HAS: __aeabi_dadd

target triple = "thumbv7em-unknown-none-eabihf"

define float @single(float %a, float %b) #0 {
  %sum = fadd float %a, %b
  ret float %sum
}

define double @double(double %a, double %b) #0 {
  %sum = fadd double %a, %b
  ret double %sum
}

attributes #0 = { "target-cpu"="cortex-m4" "target-features"="+armv7e-m,+dsp,+fp16,+hwdiv,+thumb-mode,+vfp2sp,+vfp3d16sp,+vfp4d16sp,-d32,-fp-armv8,-fp-armv8d16sp,-fp64,-neon,-vfp2,-vfp3,-vfp3d16,-vfp4,-vfp4d16" }
