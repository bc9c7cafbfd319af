; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 18,19

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  store ptr ptrauth (ptr @user, i32 0), ptr %p
  ret void
}
