; Calls of intrinsics that some dialects lack.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @vectors(<4 x i32> %v, <4 x float> %f, <4 x i1> %m, ptr %p, <4 x ptr> %q) {
  call i32 @llvm.vector.reduce.umax(<4 x i32> %v)
  call float @llvm.vector.reduce.fadd(float 1.0, <4 x float> %f)
  call <4 x i32> @llvm.vector.reverse(<4 x i32> %v)
  call <2 x i32> @llvm.vector.extract(<4 x i32> %v, i64 2)
  call <4 x i32> @llvm.vector.insert(<4 x i32> %v, <2 x i32> zeroinitializer, i64 2)
  call <8 x i32> @llvm.vector.interleave2(<4 x i32> %v, <4 x i32> %v)
  call { <2 x i32>, <2 x i32> } @llvm.vector.deinterleave2(<4 x i32> %v)
  call <4 x i32> @llvm.stepvector()
  call <4 x i1> @llvm.get.active.lane.mask(i32 1, i32 3)
  call <4 x i32> @llvm.masked.load(ptr align 4 %p, <4 x i1> %m, <4 x i32> %v)
  call void @llvm.masked.scatter(<4 x i32> %v, <4 x ptr> align 4 %q, <4 x i1> %m)
  call void @llvm.masked.compressstore(<4 x i32> %v, ptr %p, <4 x i1> %m)
  ret void
}
