; Two divisions do not merge across a change of the rounding mode.
; RUN: --to 3.8,5..17
;= 3.8,5..17 converts
; EXIT: 1 opt -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

declare i32 @fesetround(i32)

define i32 @main() strictfp {
  %1 = call i32 @fesetround(i32 1024) strictfp
  %low = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 3.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %2 = call i32 @fesetround(i32 2048) strictfp
  %high = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 3.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %differ = call i1 @llvm.experimental.constrained.fcmp.f64(double %low, double %high, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %status = zext i1 %differ to i32
  ret i32 %status
}
