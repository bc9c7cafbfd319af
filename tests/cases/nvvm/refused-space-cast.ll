; One side of a cast must be generic, in an instruction and in a constant.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 Unsupported: in function @instruction: an `addrspacecast` from address space 1 to 4 has no form in the dialect; libNVVM casts only to and from the generic space
;= nvvm-legacy..nvvm-2 Unsupported: in function @constant: an `addrspacecast` from address space 3 to 1 has no form in the dialect; libNVVM casts only to and from the generic space

target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global i32 undef

define ptr addrspace(4) @instruction(ptr addrspace(1) %p) {
  %cast = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  ret ptr addrspace(4) %cast
}

define ptr addrspace(1) @constant() {
  ret ptr addrspace(1) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(1))
}
