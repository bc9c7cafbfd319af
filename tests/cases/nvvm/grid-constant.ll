; A grid constant is used in place, which only bitcode can say for nvvm-2.
; RUN: --to nvvm-1,nvvm-2 --emit bc
;= nvvm-1,nvvm-2 converts
; LOOK: ptx 90 100
; LACKS: .local
; HAS: cvta.param
; RUN: --to nvvm-2 --emit ll
;= nvvm-2 Unsupported: as text, the `grid_constant` parameter of @k has no form in the dialect; write bitcode

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(i32 %i, ptr byval([16 x i64]) align 64 "nvvm.grid_constant" %map) {
  call void asm sideeffect "prefetch.L2 [$0];", "l"(ptr %map)
  ret void
}
