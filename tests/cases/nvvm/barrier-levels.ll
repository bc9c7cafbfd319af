; NVIDIA's own `membar` takes its level as an operand.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; THEN: membar.gl
; THEN: membar.cta
; THEN: membar.sys

target triple = "nvptx64-nvidia-cuda"

declare void @llvm.nvvm.membar(i32)

define ptx_kernel void @k(ptr %p) {
  call void @llvm.nvvm.membar(i32 0)
  store volatile i32 1, ptr %p
  call void @llvm.nvvm.membar(i32 1)
  store volatile i32 2, ptr %p
  call void @llvm.nvvm.membar(i32 2)
  ret void
}
