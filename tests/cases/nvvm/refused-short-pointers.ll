; A module for another target is refused.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2 --emit ll
;= nvvm-legacy..nvvm-2 Unsupported: the dialect needs 64-bit pointers, and the data layout gives those of address space 3 32 bits

target triple = "nvptx64-nvidia-cuda"
target datalayout = "p3:32:32"
