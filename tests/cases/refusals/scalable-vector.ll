; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 8,9,11

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = load <vscale x 4 x i32>, ptr %p
  ret void
}
