; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 15,16

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = call target("spirv.Event") %p()
  ret void
}
