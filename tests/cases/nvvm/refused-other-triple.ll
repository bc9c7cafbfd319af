; A module for another target is refused.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2 --emit ll
;= nvvm-legacy..nvvm-2 Unsupported: the dialect needs a module for `nvptx64-nvidia-cuda`, and this one is for `x86_64-unknown-linux-gnu`

target triple = "x86_64-unknown-linux-gnu"
