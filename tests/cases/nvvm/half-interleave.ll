; An intrinsic on half whose name has a digit is expanded.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; THEN: .entry k(
; THEN: st.

target triple = "nvptx64-nvidia-cuda"

define void @f(ptr %p, <2 x half> %a, <2 x half> %b) {
  %r = call <4 x half> @llvm.vector.interleave2.v4f16(<2 x half> %a, <2 x half> %b)
  store <4 x half> %r, ptr %p
  ret void
}

define ptx_kernel void @k(ptr %p) {
  %a = load volatile <2 x half>, ptr %p
  %b = load volatile <2 x half>, ptr %p
  call void @f(ptr %p, <2 x half> %a, <2 x half> %b)
  ret void
}
