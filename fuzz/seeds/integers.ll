; Calls of intrinsics that some dialects lack.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @integers(i32 %a, i128 %w, <4 x i32> %v) {
  call i32 @llvm.smax(i32 %a, i32 %a)
  call i32 @llvm.umin(i32 %a, i32 %a)
  call i32 @llvm.sadd.sat(i32 %a, i32 %a)
  call i32 @llvm.usub.sat(i32 %a, i32 %a)
  call i32 @llvm.sshl.sat(i32 %a, i32 %a)
  call i32 @llvm.scmp(i32 %a, i32 %a)
  call i32 @llvm.abs(i32 %a, i1 false)
  call i32 @llvm.fshl(i32 %a, i32 %a, i32 3)
  call i32 @llvm.bitreverse(i32 %a)
  call i32 @llvm.smul.fix(i32 %a, i32 %a, i32 4)
  call i1 @llvm.is.constant(i32 %a)
  call { i128, i1 } @llvm.smul.with.overflow(i128 %w, i128 %w)
  call { <4 x i32>, <4 x i1> } @llvm.uadd.with.overflow(<4 x i32> %v, <4 x i32> %v)
  ret void
}
