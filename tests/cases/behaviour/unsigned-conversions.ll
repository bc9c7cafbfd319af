; Zero keeps its sign when rounding down, and an exact conversion raises nothing.
; RUN: --to 3.8,5..17
;= 3.8,5..17 converts
; EXIT: 3 opt -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

declare i32 @fesetround(i32)
declare i32 @fetestexcept(i32)

define i32 @main() strictfp {
  %three = call i64 @llvm.experimental.constrained.fptoui.i64.f64(double 3.0, metadata !"fpexcept.strict") strictfp
  %inexact = call i32 @fetestexcept(i32 32) strictfp
  %1 = call i32 @fesetround(i32 1024) strictfp
  %zero = call double @llvm.experimental.constrained.uitofp.f64.i64(i64 0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %bits = bitcast double %zero to i64
  %sign = lshr i64 %bits, 60
  %some = add i64 %three, %sign
  %low = trunc i64 %some to i32
  %status = add i32 %low, %inexact
  ret i32 %status
}
