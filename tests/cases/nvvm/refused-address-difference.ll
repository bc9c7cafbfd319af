; An initialiser in PTX is an address with an offset, at most.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 Unsupported: an initialiser that computes more than an address with an offset, as in @length, has no form in the dialect; libNVVM lacks it

target triple = "nvptx64-nvidia-cuda"

@start = addrspace(1) global i32 0
@end = addrspace(1) global i32 0
@length = addrspace(1) global i64 sub (i64 ptrtoint (ptr addrspace(1) @end to i64), i64 ptrtoint (ptr addrspace(1) @start to i64))
