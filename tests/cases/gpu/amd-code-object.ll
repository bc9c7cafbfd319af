; From version 5 on a kernel's hidden arguments are elsewhere, so the back end must learn of it.
; RUN: --to 14,16..19
;= 14,16 Unsupported: reading the hidden arguments of code object version 5 has no form in the dialect; the oldest dialect that has it is 17, or compile with `-mcode-object-version=4`
;= 17..19 converts
; LOOK: assembly -mcpu=gfx900
; HAS: hidden_group_size_x

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %place = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %size = load i16, ptr addrspace(4) %place
  store i16 %size, ptr addrspace(1) %p
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
