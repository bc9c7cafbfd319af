; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 15,16

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = load float, ptr %p
  %w = fptosi float %v to i256
  ret void
}
