; A remainder is fmod.
; RUN: --to nvvm-2 --emit ll
;= nvvm-2 converts
; HAS: %r = call float @__nv_fmodf(float %f, float 3.0

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  %r = frem float %f, 3.0
  store float %r, ptr %p
  ret void
}
