; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 12,13,14
;= 12 Unsupported: in function @user: an atomic operation that is not naturally aligned has no form in the dialect; the oldest dialect that has it is 13
;= 13,14 converts

target triple = "bpfel"

define void @user(ptr %p) {
  %v = atomicrmw add ptr %p, i64 1 seq_cst, align 4
  ret void
}
