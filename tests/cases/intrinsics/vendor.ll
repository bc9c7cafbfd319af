; A fork's own intrinsics pass when the user names them, and their pointees are inferred or declared.
; RUN: --to 7,22 --vendor-intrinsics llvm.aie2.
;= 7,22 converts
; HAS: call void @llvm.aie2.acquire(i32 1, i32 0)
; RUN: --to 7 --vendor-intrinsics aie2.
;= 7 converts
; HAS: declare void @llvm.aie2.push.p0f32(float*)
; RUN: --to 7 --vendor-intrinsics aie2. --signatures signatures/vendor.ll
;= 7 converts
; HAS: declare void @llvm.aie2.lock(%lock*)
; RUN: --to 7,22
;= 7,22 Unsupported: in function @f: the unknown intrinsic `llvm.aie2.acquire` has no form in the dialect; no dialect has it; if the reader is a fork that does, name it with `--vendor-intrinsics` or `Options::vendor_intrinsics`
;= 7,22 Unsupported: in function @f: the unknown intrinsic `llvm.aie2.push.p0` has no form in the dialect; no dialect has it; if the reader is a fork that does, name it with `--vendor-intrinsics` or `Options::vendor_intrinsics`
;= 7,22 Unsupported: in function @f: the unknown intrinsic `llvm.aie2.lock` has no form in the dialect; no dialect has it; if the reader is a fork that does, name it with `--vendor-intrinsics` or `Options::vendor_intrinsics`

define void @f(ptr %p) {
  %slot = alloca float
  call void @llvm.aie2.acquire(i32 1, i32 0)
  call void @llvm.aie2.push.p0(ptr %slot)
  call void @llvm.aie2.lock(ptr %p)
  ret void
}

declare void @llvm.aie2.acquire(i32, i32)
declare void @llvm.aie2.push.p0(ptr)
declare void @llvm.aie2.lock(ptr)
