; Calls of intrinsics that some dialects lack.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@mine = thread_local global [2 x { i8, i128 }] [{ i8, i128 } { i8 1, i128 2 }, { i8, i128 } undef]

declare void @wide(i64, i128, i128, i128)

define void @memory(ptr %p, ...) {
  %slot = alloca { i8, i128 }
  store { i8, i128 } { i8 1, i128 2 }, ptr %slot
  call void @llvm.memcpy(ptr align 8 %p, ptr %p, i64 9, i1 false)
  call void @llvm.memset.inline(ptr %p, i8 1, i64 9, i1 true)
  call void @llvm.lifetime.start(ptr %slot)
  call ptr @llvm.ptrmask(ptr %p, i64 -8)
  call i64 @llvm.objectsize(ptr %p, i1 false, i1 true, i1 false)
  call ptr @llvm.threadlocal.address(ptr @mine)
  call ptr @llvm.load.relative(ptr %p, i32 4)
  call ptr @llvm.stacksave()
  call void @llvm.va_start(ptr %slot)
  call void @llvm.prefetch(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8) ]
  call void @llvm.ubsantrap(i8 1)
  call void @wide(i64 1, i128 2, i128 3, i128 4)
  ret void
}
