; What SPIR-V for OpenCL lacks, and nothing can stand for, is refused by name.
; RUN: --to spir
;= spir Unsupported: in function @f: the type `target("spirv.Other")` has no form in the dialect; the oldest dialect that has it is 16

target triple = "spir64-unknown-unknown"
declare void @f(target("spirv.Other"))
