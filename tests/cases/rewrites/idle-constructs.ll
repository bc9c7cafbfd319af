; A convention that nothing calls with, and a signature that the target cannot make, stand in no way.
; RUN: --to 14
;= 14 converts
;= 14 loses hardening: the signature of a `ptrauth` constant (1)
; HAS: declare void @elsewhere()
; COMPILES: -O2

target triple = "x86_64-unknown-linux-gnu"

@table = global [2 x ptr] [ptr @elsewhere, ptr ptrauth (ptr @table, i32 2)]

declare preserve_nonecc void @elsewhere()
