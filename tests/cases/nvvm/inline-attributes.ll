; A legacy kernel calls intrinsics with inline attributes.
; RUN: --to nvvm-legacy
;= nvvm-legacy converts
;= nvvm-legacy loses fast-math flags (1)
;= nvvm-legacy loses flag `nuw` (1)
; THEN: call i32 @llvm.nvvm.read.ptx.sreg.tid.x() nounwind readnone
; THEN: tail call float @llvm.sqrt.f32(float %f) nounwind
; LACKS: #
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
;= nvvm-legacy loses fast-math flags (1)
;= nvvm-legacy..nvvm-2 loses flag `nuw` (1)
; LOOK: ptx
; HAS: .entry k(
; HAS: %tid.x
; HAS: sqrt.

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x() nounwind memory(none)
  %at = getelementptr inbounds nuw float, ptr addrspace(1) %g, i32 %x
  %root = tail call fast float @llvm.sqrt.f32(float %f) nounwind
  store float %root, ptr addrspace(1) %at
  ret void
}
