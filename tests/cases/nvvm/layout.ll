; No field moves with the layout.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; HAS: st.global[..]+32]
; HAS: st.global[..]+160]

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  %wide = getelementptr { i8, i128, i8 }, ptr addrspace(1) %g, i64 0, i32 2
  store i8 1, ptr addrspace(1) %wide
  %wider = getelementptr { i8, i256, i8 }, ptr addrspace(1) %g, i64 1, i32 2
  store i8 2, ptr addrspace(1) %wider
  ret void
}
