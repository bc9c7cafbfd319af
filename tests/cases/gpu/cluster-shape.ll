; The shape of a cluster decides how the kernel is launched.
; RUN: --to 19..22
;= 19 Unsupported: in function @shaped: the attribute `"nvvm.cluster_dim"` has no form in the dialect; the oldest dialect that has it is 20
;= 20..22 converts
; LOOK: assembly -mcpu=sm_90 -mattr=+ptx80
; HAS: .reqnctapercluster 2, 1, 1
; HAS: .maxclusterrank 4
; LACKS: .local

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @shaped() "nvvm.cluster_dim"="2,1,1" {
  ret void
}

define ptx_kernel void @bounded(ptr byval([16 x i64]) align 64 "nvvm.grid_constant" %map) "nvvm.maxclusterrank"="4" {
  call void asm sideeffect "prefetch.L2 [$0];", "l"(ptr %map)
  ret void
}
