; A masked load is expanded, since libNVVM lacks it although LLVM 7 has it.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; THEN: .entry k(
; THEN: st.

target triple = "nvptx64-nvidia-cuda"

define <4 x float> @f(ptr %p, <4 x i1> %m) {
  %r = call <4 x float> @llvm.masked.load.v4f32.p0(ptr align 4 %p, <4 x i1> %m, <4 x float> zeroinitializer)
  ret <4 x float> %r
}

define ptx_kernel void @k(ptr %p) {
  %m = load volatile <4 x i32>, ptr %p
  %c = icmp ne <4 x i32> %m, zeroinitializer
  %r = call <4 x float> @f(ptr %p, <4 x i1> %c)
  store <4 x float> %r, ptr %p
  ret void
}
