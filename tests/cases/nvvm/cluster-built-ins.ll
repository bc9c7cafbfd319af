; CUDA's built-ins for clusters. Another block's shared memory is reached by a generic pointer.
; RUN: --to nvvm-1,nvvm-2
;= nvvm-1,nvvm-2 converts
; LOOK: ptx 90 100
; THEN: %is_explicit_cluster
; THEN: %clusterid.w
; THEN: %cluster_ctarank
; THEN: mapa.u64
; THEN: isspacep.shared::cluster
; THEN: getctarank.u64
; THEN: getctarank.shared::cluster.u64
; THEN: cvta.shared
; THEN: mapa.u64
; LACKS: ld.shared

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(3) %s) {
  %explicit = call i1 @llvm.nvvm.is_explicit_cluster()
  %w = call i32 @llvm.nvvm.read.ptx.sreg.clusterid.w()
  %own = call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctarank()
  %rank = select i1 %explicit, i32 %own, i32 %w
  %mapped = call ptr @llvm.nvvm.mapa(ptr %p, i32 %rank)
  %is.shared = call i1 @llvm.nvvm.isspacep.shared.cluster(ptr %mapped)
  %first = call i32 @llvm.nvvm.getctarank(ptr %mapped)
  %second = call i32 @llvm.nvvm.getctarank.shared.cluster(ptr addrspace(3) %s)
  %other = select i1 %is.shared, i32 %first, i32 %second
  %far = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) %s, i32 %other)
  %value = load i32, ptr addrspace(7) %far
  %generic = addrspacecast ptr addrspace(7) %far to ptr
  store i32 0, ptr %generic
  store i32 %value, ptr %p
  ret void
}
