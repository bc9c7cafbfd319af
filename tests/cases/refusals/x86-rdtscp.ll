; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 7,8,11
;= 7 Unsupported: in function @user: the intrinsic `llvm.x86.rdtscp` has no form in the dialect; the oldest dialect that has it is 8
;= 8,11 converts

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = call { i64, i32 } @llvm.x86.rdtscp()
  ret void
}
