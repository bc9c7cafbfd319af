; A reduction of half under its old name is expanded.
; RUN: --from 11 --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; THEN: .entry k(
; THEN: st.

target triple = "nvptx64-nvidia-cuda"
declare half @llvm.experimental.vector.reduce.fmax.v2f16(<2 x half>)

define half @f(<2 x half> %a) {
  %r = call half @llvm.experimental.vector.reduce.fmax.v2f16(<2 x half> %a)
  ret half %r
}

define ptx_kernel void @k(<2 x half>* %p, half* %q) {
  %a = load <2 x half>, <2 x half>* %p
  %r = call half @f(<2 x half> %a)
  store half %r, half* %q
  ret void
}
