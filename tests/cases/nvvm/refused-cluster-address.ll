; A generic pointer has another number than one into a cluster's shared memory.
; RUN: --to nvvm-2
;= nvvm-2 Unsupported: in function @number: the number of an address in a cluster's shared memory has no form in the dialect; cast it to a generic pointer first

target triple = "nvptx64-nvidia-cuda"

define i64 @number(ptr addrspace(7) %far) {
  %number = ptrtoint ptr addrspace(7) %far to i64
  ret i64 %number
}
