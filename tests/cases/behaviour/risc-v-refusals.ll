; The early back ends would fail on these.
; RUN: --to 9,14,15
;= 9 Unsupported: in function @f: realigning a frame of variable size on RISC-V has no form in the dialect; the oldest dialect that has it is 10
;= 14 Unsupported: in @record: the 64-bit distance between two symbols on RISC-V has no form in the dialect; the oldest dialect that has it is 15
;= 15 converts

target triple = "riscv64-unknown-linux-gnu"

@counter = global i64 0, section "counters"
@record = global { i64 } { i64 sub (i64 ptrtoint (ptr @counter to i64), i64 ptrtoint (ptr @record to i64)) }

define void @f(i64 %count) "stackrealign" {
  %grown = alloca i32, i64 %count
  ret void
}
