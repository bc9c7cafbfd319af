; What a libNVVM lacks is refused by name.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2 --emit ll
;= nvvm-legacy..nvvm-2 Unsupported: an initialiser for shared memory, as in @s, has no form in the dialect; libNVVM lacks it

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
@s = addrspace(3) global i8 1

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  ret void
}
