; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 18,19

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  call preserve_nonecc void %p()
  ret void
}
