; A module for another target is refused.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2 --emit ll
;= nvvm-legacy..nvvm-2 Unsupported: the dialect needs a module for `nvptx64-nvidia-cuda`, and this one is for `nvptx-nvidia-cuda`

target triple = "nvptx-nvidia-cuda"
