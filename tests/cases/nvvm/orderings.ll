; An ordering puts barriers on the right sides.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; COUNT: 4 membar.
; THEN: ld.volatile
; THEN: membar.cta
; THEN: membar.gl
; THEN: atom[..].add
; THEN: membar.gl
; THEN: membar.sys
; THEN: st.volatile

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  %v = load atomic i32, ptr addrspace(1) %g syncscope("block") acquire, align 4
  %old = atomicrmw add ptr addrspace(1) %g, i32 %v syncscope("device") acq_rel
  store atomic i32 %old, ptr %p release, align 4
  ret void
}
