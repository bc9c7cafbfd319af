; Vectors of pointers in every instruction that takes them, and the masked intrinsics.
; RUN: --to 5..16 --pointers typed
;= 5..16 converts
; RUN: --through 7 --to 14
;= 14 converts
; EXIT: 46 -O0
; RUN: --through 7 --to 17
;= 17 converts
; EXIT: 46 -O0
; LACKS: bitcast ptr

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@ints = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@long = global i64 20
@both = global <2 x ptr> <ptr @ints, ptr @long>

declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, <2 x i1>, <2 x i32>)
declare void @llvm.masked.scatter.v2i32.v2p0(<2 x i32>, <2 x ptr>, <2 x i1>)
declare <2 x ptr> @llvm.masked.load.v2p0.p0(ptr, <2 x i1>, <2 x ptr>)
declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, <2 x i1>)

define i32 @main() {
  %mixed = call <2 x ptr> @llvm.masked.load.v2p0.p0(ptr align 8 @both, <2 x i1> splat (i1 true), <2 x ptr> zeroinitializer)
  %each = getelementptr i32, ptr @ints, <2 x i64> <i64 2, i64 3>
  %earlier = getelementptr i8, <2 x ptr> %each, i64 -4
  %shuffled = shufflevector <2 x ptr> %mixed, <2 x ptr> %earlier, <2 x i32> <i32 1, i32 3>
  %a = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> align 4 %shuffled, <2 x i1> splat (i1 true), <2 x i32> poison)
  %local = alloca double
  %inserted = insertelement <2 x ptr> %each, ptr %local, i32 0
  %differs = icmp ne <2 x ptr> %inserted, %mixed
  %picked = select <2 x i1> %differs, <2 x ptr> %inserted, <2 x ptr> <ptr @long, ptr null>
  %numbers = ptrtoint <2 x ptr> %picked to <2 x i64>
  %again = inttoptr <2 x i64> %numbers to <2 x ptr>
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %a, <2 x ptr> align 4 %again, <2 x i1> splat (i1 true))
  call void @llvm.masked.store.v2i32.p0(<2 x i32> <i32 0, i32 23>, ptr align 4 %local, <2 x i1> <i1 false, i1 true>)
  %first = extractelement <2 x ptr> %again, i32 0
  %twenty = load i32, ptr %first
  %high = getelementptr i8, ptr %first, i64 4
  %twenty_three = load i32, ptr %high
  %three = load i32, ptr getelementptr (i8, ptr @ints, i64 12)
  %sum = add i32 %twenty, %twenty_three
  %status = add i32 %sum, %three
  ret i32 %status
}
