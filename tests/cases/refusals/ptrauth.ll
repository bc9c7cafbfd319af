; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 18,19
;= 18 Unsupported: in function @user: a `ptrauth` constant has no form in the dialect; the oldest dialect that has it is 19
;= 19 converts

target triple = "aarch64-unknown-linux-gnu"

define void @user(ptr %p) {
  store ptr ptrauth (ptr @user, i32 0), ptr %p
  ret void
}
