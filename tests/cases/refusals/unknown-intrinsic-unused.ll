; An unknown intrinsic does no harm unless it is called.
; RUN: --to 7
;= 7 converts
; LACKS: future

declare void @llvm.of.the.future()
