; What SPIR-V for OpenCL lacks, and nothing can stand for, is refused by name.
; RUN: --to spir
;= spir Unsupported: in function @bad: an `alloca` in a loop has no form in the dialect; SPIR-V for OpenCL lacks it

target triple = "spir64-unknown-unknown"

define void @bad(i32 %x, ptr addrspace(1) %p) {
  br label %a
a: alloca i8
  br i1 0, label %a, label %b
b:
  ret void
}
