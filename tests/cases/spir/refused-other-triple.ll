; What SPIR-V for OpenCL lacks, and nothing can stand for, is refused by name.
; RUN: --to spir

target triple = "x86_64-pc-linux"
