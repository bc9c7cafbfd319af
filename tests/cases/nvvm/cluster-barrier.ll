; NVIDIA's specification has these, and LLVM does not.
; RUN: --to nvvm-1,nvvm-2
;= nvvm-1,nvvm-2 converts
; LOOK: ptx 90 100
; THEN: barrier.cluster.arrive
; THEN: barrier.cluster.wait
; THEN: membar.cluster

target triple = "nvptx64-nvidia-cuda"

declare void @llvm.nvvm.cluster.barrier(i32)
declare void @llvm.nvvm.membar(i32)

define ptx_kernel void @k() {
  call void @llvm.nvvm.cluster.barrier(i32 0)
  call void @llvm.nvvm.cluster.barrier(i32 1)
  call void @llvm.nvvm.membar(i32 4)
  ret void
}
