; LLVM 23 names the processor in the triple, and older releases on each function.
; RUN: --from 23 --to 14,22
;= 14,22 converts
; HAS: target triple = "amdgcn-amd-amdhsa"
; HAS: "target-cpu"="gfx90a"
; LOOK: assembly -mcpu=gfx90a
; HAS: global_store_dword
; RUN: --from 23 --to 23
;= 23 converts

target triple = "amdgpu9.0a-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  store float 1.0, ptr addrspace(1) %p
  ret void
}
