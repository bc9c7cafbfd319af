; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 9,10,11

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  call tailcc void %p()
  ret void
}
