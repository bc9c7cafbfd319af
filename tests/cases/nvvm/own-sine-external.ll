; A stand-in for libdevice does not come to call itself.
; RUN: --to nvvm-2 --emit ll
;= nvvm-2 Unsupported: this definition of @__nv_sinf has no form in the dialect; it would call itself in place of libdevice, so make it internal

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define external float @__nv_sinf(float %x) {
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  %r = call float @__nv_sinf(float %f)
  store float %r, ptr %p
  ret void
}
