; Old back ends reverse 64 bits wrongly, drop an operand of fminl, and compare narrow atomics unsigned.
; RUN: --to 5
;= 5 converts
; LACKS: @llvm.bitreverse
; RUN: --to 11
;= 11 converts
; LACKS: @llvm.minnum
; RUN: --to 14
;= 14 converts
; LACKS: atomicrmw

target triple = "powerpc64le-unknown-linux-gnu"

define i64 @reversed(i64 %x) {
  %reversed = call i64 @llvm.bitreverse.i64(i64 %x)
  ret i64 %reversed
}

define ppc_fp128 @lesser(ppc_fp128 %x, ppc_fp128 %y) {
  %lesser = call ppc_fp128 @llvm.minnum.ppcf128(ppc_fp128 %x, ppc_fp128 %y)
  ret ppc_fp128 %lesser
}

define i16 @raise(ptr %p, i16 %x) {
  %old = atomicrmw max ptr %p, i16 %x monotonic
  ret i16 %old
}
