; A half is rounded after an intrinsic and inside an expansion.
; RUN: --to 7
;= 7 converts
; EXIT: 0 -O1

target triple = "x86_64-unknown-linux-gnu"
@two = global half 2.0
@terms = global <4 x half> <half 2048.0, half 1.0, half 1.0, half 1.0>

define i32 @main() {
  %two = load volatile half, ptr @two
  %root = call half @llvm.sqrt.f16(half %two)
  %terms = load volatile <4 x half>, ptr @terms
  %sum = call half @llvm.vector.reduce.fadd.v4f16(half 0.0, <4 x half> %terms)
  %wide_root = fpext half %root to double
  %wide_sum = fpext half %sum to double
  %total = fadd double %wide_root, %wide_sum
  %wrong = fcmp one double %total, 2049.4140625
  %status = zext i1 %wrong to i32
  ret i32 %status
}
