; Kernels of older producers keep their annotations.
; RUN: --from 7 --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; RUN: --from 14 --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; THEN: .entry k(
; THEN: .maxntid 64
; THEN: bar.sync
; THEN: atom[..].add.f32

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
declare float @llvm.nvvm.atomic.load.add.f32.p0f32(float*, float)
declare float* @llvm.nvvm.ptr.global.to.gen.p0f32.p1f32(float addrspace(1)*)
declare void @llvm.nvvm.barrier0()

define void @k(float addrspace(1)* %g) {
  %p = call float* @llvm.nvvm.ptr.global.to.gen.p0f32.p1f32(float addrspace(1)* %g)
  call void @llvm.nvvm.barrier0()
  call float @llvm.nvvm.atomic.load.add.f32.p0f32(float* %p, float 1.0)
  ret void
}

!nvvm.annotations = !{!0}
!nvvmir.version = !{!1}
!0 = !{void (float addrspace(1)*)* @k, !"kernel", i32 1, !"maxntidx", i32 64}
!1 = !{i32 1, i32 4}
