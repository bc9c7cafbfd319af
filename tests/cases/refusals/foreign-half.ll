; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 14,15
;= 14 Unsupported: in function @user: passing `half` to or from @foreign on x86 has no form in the dialect; the oldest dialect that has it is 15
;= 15 converts

target triple = "x86_64-unknown-linux-gnu"
declare half @foreign()

define void @user(ptr %p) {
  %v = call half @foreign()
  ret void
}
