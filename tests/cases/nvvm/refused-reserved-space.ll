; Address space 2 is reserved, for a variable and for a pointer.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 Unsupported: in @table: address space 2 has no form in the dialect; libNVVM has 0, 1, 3, 4 and 5 (also in @reads)

target triple = "nvptx64-nvidia-cuda"

@table = addrspace(2) constant i32 1

define i32 @reads(ptr addrspace(2) %p) {
  %value = load i32, ptr addrspace(2) %p
  ret i32 %value
}
