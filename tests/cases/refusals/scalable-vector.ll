; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 8,9,11
;= 8 Unsupported: in function @user: a scalable vector has no form in the dialect; the oldest dialect that has it is 9
;= 9,11 converts

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = load <vscale x 4 x i32>, ptr %p
  ret void
}
