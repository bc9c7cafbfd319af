; What SPIR-V for OpenCL lacks, and nothing can stand for, is refused by name.
; RUN: --to spir
;= spir Unsupported: in @g: a global variable in address space 0 has no form in the dialect; SPIR-V for OpenCL lacks it

target triple = "spir64-unknown-unknown"
@g = global i32 0
