; Calls of intrinsics that some dialects lack.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @floats(double %a) {
  call double @llvm.maximum(double %a, double %a)
  call double @llvm.minimumnum(double %a, double %a)
  call double @llvm.copysign(double %a, double %a)
  call double @llvm.roundeven(double %a)
  call double @llvm.exp10(double %a)
  call double @llvm.tan(double %a)
  call double @llvm.canonicalize(double %a)
  call i1 @llvm.is.fpclass(double %a, i32 519)
  call i32 @llvm.fptosi.sat(double %a)
  call i64 @llvm.lround(double %a)
  call double @llvm.ldexp(double %a, i32 3)
  call double @llvm.powi(double %a, i16 3)
  call { double, i32 } @llvm.frexp(double %a)
  call { double, double } @llvm.sincos(double %a)
  call { double, double } @llvm.modf(double %a)
  ret void
}
