; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 12,13,14

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  call void asm unwind "", ""()
  ret void
}
