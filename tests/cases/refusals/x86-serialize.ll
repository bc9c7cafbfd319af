; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 10,11

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  call void @llvm.x86.serialize()
  ret void
}
