; An operation whose result is unused still raises its flag, as does a signalling comparison with NaN.
; RUN: --to 3.8,5..17
;= 3.8,5..17 converts
; EXIT: 5 opt -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

declare i32 @fetestexcept(i32)

define i32 @main() strictfp {
  %1 = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 0.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %2 = call i1 @llvm.experimental.constrained.fcmps.f64(double 0x7FF8000000000000, double 1.0, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %invalid.and.division = call i32 @fetestexcept(i32 5) strictfp
  ret i32 %invalid.and.division
}
