; What a libNVVM lacks is refused by name.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2 --emit ll
;= nvvm-legacy..nvvm-2 Unsupported: in function @k: a conversion to `i96` has no form in the dialect; above 64 bits, libNVVM has it for `i128` only

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  fptosi float %f to i96
  ret void
}
