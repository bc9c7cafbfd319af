; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 9,10,11
;= 9 Unsupported: in function @user: the calling convention `tailcc` has no form in the dialect; the oldest dialect that has it is 10
;= 10,11 converts

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  call tailcc void %p()
  ret void
}
