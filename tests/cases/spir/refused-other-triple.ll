; What SPIR-V for OpenCL lacks, and nothing can stand for, is refused by name.
; RUN: --to spir
;= spir Unsupported: the dialect takes a module for `spir64-unknown-unknown` or `spir-unknown-unknown`, but this one's triple is `x86_64-pc-linux`

target triple = "x86_64-pc-linux"
