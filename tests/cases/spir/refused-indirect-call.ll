; What SPIR-V for OpenCL lacks, and nothing can stand for, is refused by name.
; RUN: --to spir

target triple = "spir64-unknown-unknown"

define void @bad(i32 %x, ptr addrspace(1) %p) {
  call void null()
  ret void
}
