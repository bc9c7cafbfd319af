; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 15,16
;= 15 Unsupported: in function @user: the type `target("spirv.Event")` has no form in the dialect; the oldest dialect that has it is 16
;= 16 converts

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = call target("spirv.Event") %p()
  ret void
}
