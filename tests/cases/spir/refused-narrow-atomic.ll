; What SPIR-V for OpenCL lacks, and nothing can stand for, is refused by name.
; RUN: --to spir
;= spir Unsupported: in function @bad: an atomic access of `i8` has no form in the dialect; SPIR-V for OpenCL lacks it

target triple = "spir64-unknown-unknown"

define void @bad(i32 %x, ptr addrspace(1) %p) {
  load atomic i8, ptr addrspace(1) %p acquire, align 1
  ret void
}
