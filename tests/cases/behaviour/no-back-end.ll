; The module is valid there, and may serve another tool than llc.
; RUN: --to 7,9
;= 7,9 converts
;= 7 warns: LLVM has no finished back end for "riscv64-unknown-linux-gnu" before 9
;= 9 warns: LLVM 9 takes RISC-V's float ABI only from llc's `-target-abi` and `-mattr`

target triple = "riscv64-unknown-linux-gnu"

define void @f() {
  ret void
}
