; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 17,18
;= 17 Unsupported: in function @user: `llvm.stacksave.p5`, outside address space 0, has no form in the dialect; the oldest dialect that has it is 18
;= 18 converts

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = call ptr addrspace(5) @llvm.stacksave.p5()
  ret void
}
