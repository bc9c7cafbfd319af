; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 10,11
;= 10 Unsupported: in function @user: the type `bfloat` has no form in the dialect; the oldest dialect that has it is 11
;= 11 converts

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = getelementptr { i8, [2 x bfloat] }, ptr %p, i32 1
  ret void
}
