; An old reader would take it for an ordinary function.
; RUN: --from 7 --to 7

declare void @llvm.of.the.future()

define void @user() {
  call void @llvm.of.the.future()
  ret void
}
