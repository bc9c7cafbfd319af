; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 13,14

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = load i8, ptr %p, align 4294967296
  ret void
}
