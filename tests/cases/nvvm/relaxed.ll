; A relaxed operation needs no barrier.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; LACKS: membar
; LACKS: fence
; LACKS: .cas
; HAS: atom[..].global.add.f32

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  %old = atomicrmw fadd ptr addrspace(1) %g, float %f monotonic
  ret void
}
