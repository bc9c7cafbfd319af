; What SPIR-V for OpenCL lacks, and nothing can stand for, is refused by name.
; RUN: --to spir

target triple = "spir64-unknown-unknown"
@g = global i32 0
