; An atomic operation keeps its scope, which libNVVM itself would narrow to one GPU.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; THEN: atom.sys.global.add.u32
; THEN: atom.cta.global.add.u32
; THEN: atom.sys.min.u64
; THEN: atom.sys.cas.b32
; THEN: atom.cta.inc.u32
; THEN: atom[..].shared.add
; COUNT: 7 atom.

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [8 x i32] undef

define ptx_kernel void @k(ptr addrspace(1) %g, ptr %p, i64 %i) {
  %a = atomicrmw add ptr addrspace(1) %g, i32 1 monotonic
  %b = atomicrmw sub ptr addrspace(1) %g, i32 %a syncscope("block") monotonic
  %c = atomicrmw umin ptr %p, i64 %i monotonic
  %d = cmpxchg ptr %p, i32 %b, i32 0 monotonic monotonic
  %e = atomicrmw uinc_wrap ptr %p, i32 9 syncscope("block") monotonic
  %in.tile = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %f = atomicrmw add ptr %in.tile, i32 %e monotonic
  %h = atomicrmw xor ptr %p, i32 %f syncscope("device") monotonic
  ret void
}
