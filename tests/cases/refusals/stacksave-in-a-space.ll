; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 17,18

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = call ptr addrspace(5) @llvm.stacksave.p5()
  ret void
}
