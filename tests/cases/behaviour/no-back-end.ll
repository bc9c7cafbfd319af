; The module is valid there, and may serve another tool than llc.
; RUN: --to 7,9
;= 7,9 converts
;= 7 warns: LLVM has no finished back end for "riscv64-unknown-linux-gnu" before 9

target triple = "riscv64-unknown-linux-gnu"

define void @f() {
  ret void
}
