; What a libNVVM lacks is refused by name.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2 --emit ll
;= nvvm-legacy,nvvm-1 Unsupported: in function @k: an atomic operation on more than 64 bits has no form in the dialect; libNVVM lacks it
;= nvvm-2 converts

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  atomicrmw add ptr %p, i128 1 monotonic
  ret void
}
