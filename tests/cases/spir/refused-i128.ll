; What SPIR-V for OpenCL lacks, and nothing can stand for, is refused by name.
; RUN: --to spir
;= spir Unsupported: in function @bad: `udiv` with the type `i128` has no form in the dialect; SPIR-V for OpenCL lacks it

target triple = "spir64-unknown-unknown"

define void @bad(i32 %x, ptr addrspace(1) %p) {
  %wide = zext i32 %x to i128
  udiv i128 %wide, 10
  ret void
}
