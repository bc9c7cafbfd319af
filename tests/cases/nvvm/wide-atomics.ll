; From compute_90 on, a GPU exchanges 128 bits at once.
; RUN: --to nvvm-2
;= nvvm-2 converts
; LOOK: ptx 90 100
; THEN: atom.relaxed.sys.cas.b128
; THEN: atom.relaxed.gpu.global.exch.b128
; THEN: ld.relaxed.sys.b128
; THEN: st.relaxed.cta.b128
; THEN: atom.relaxed.sys.cas.b128

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i128 %new) {
  %pair = cmpxchg ptr %p, i128 0, i128 %new monotonic monotonic, align 16
  %found = extractvalue { i128, i1 } %pair, 0
  %old = atomicrmw xchg ptr addrspace(1) %g, i128 %found syncscope("device") monotonic, align 16
  %now = load atomic i128, ptr %p monotonic, align 16
  store atomic i128 %old, ptr %p syncscope("block") monotonic, align 16
  %sum = atomicrmw add ptr %p, i128 %now monotonic, align 16
  ret void
}
