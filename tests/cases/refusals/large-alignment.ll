; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 13,14
;= 13 Unsupported: in function @user: an alignment above 512 MiB has no form in the dialect; the oldest dialect that has it is 14
;= 14 converts

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = load i8, ptr %p, align 4294967296
  ret void
}
