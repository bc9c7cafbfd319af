; A module for another target is refused.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2 --emit ll

target triple = "nvptx64-nvidia-cuda"
target datalayout = "p3:32:32"
