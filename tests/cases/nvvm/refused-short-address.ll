; An initialiser in PTX cannot hold a part of an address.
; RUN: --to nvvm-2
;= nvvm-2 Unsupported: an initialiser that computes more than an address with an offset, as in @table, has no form in the dialect; libNVVM lacks it

target triple = "nvptx64-nvidia-cuda"

@start = addrspace(1) global i32 0
@table = addrspace(1) global [1 x i32] [i32 ptrtoint (ptr addrspace(1) @start to i32)]
