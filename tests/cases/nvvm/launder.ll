; A hint that libNVVM lacks is dropped, although LLVM 7 has it.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
;= nvvm-legacy..nvvm-2 loses call of the intrinsic `launder.invariant.group` (1)
; LOOK: ptx
; THEN: .entry k(
; THEN: st.

target triple = "nvptx64-nvidia-cuda"

define ptr @f(ptr %p) {
  %r = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  ret ptr %r
}

define ptx_kernel void @k(ptr %p) {
  %r = call ptr @f(ptr %p)
  store i32 1, ptr %r
  ret void
}
