; A module for another target is refused.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2 --emit ll

@g = global i8 0
