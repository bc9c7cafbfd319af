; PTX has aliases of device functions only.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 Unsupported: an alias of a kernel, as in @second_name, has no form in the dialect; libNVVM lacks it

target triple = "nvptx64-nvidia-cuda"

@second_name = alias void (), ptr @k

define ptx_kernel void @k() {
  ret void
}
