; Before LLVM 9, two features took doubles and registers away from a unit.
; RUN: --from 7 --to 9,14,22
;= 9,14,22 converts
; LOOK: assembly
; HAS: vadd.f32[..]s0, s0, s1
; HAS: __aeabi_dadd

target triple = "thumbv7em-unknown-none-eabihf"

define double @both(float %a, float %b, double %c) "target-features"="+d16,+fp-only-sp,+vfp4" {
  %sum = fadd float %a, %b
  %wide = fpext float %sum to double
  %total = fadd double %wide, %c
  ret double %total
}
