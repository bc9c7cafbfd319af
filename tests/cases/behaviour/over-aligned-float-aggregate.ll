; An older back end would put it elsewhere on the stack.
; RUN: --to 12,13
;= 12 Unsupported: in function @takes: the attribute `alignstack` has no form in the dialect; the oldest dialect that has it is 13
;= 13 converts

target triple = "aarch64-unknown-linux-gnu"

declare void @takes([2 x float] alignstack(16))
