; What SPIR-V for OpenCL lacks, and nothing can stand for, is refused by name.
; RUN: --to spir
;= spir Unsupported: in function @bad: an `addrspacecast` from address space 1 to 0 has no form in the dialect; SPIR-V for OpenCL lacks it

target triple = "spir64-unknown-unknown"

define void @bad(i32 %x, ptr addrspace(1) %p) {
  addrspacecast ptr addrspace(1) %p to ptr
  ret void
}
