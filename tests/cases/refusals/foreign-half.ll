; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 14,15

target triple = "x86_64-unknown-linux-gnu"
declare half @foreign()

define void @user(ptr %p) {
  %v = call half @foreign()
  ret void
}
