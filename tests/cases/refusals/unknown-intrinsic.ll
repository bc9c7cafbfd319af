; An old reader would take it for an ordinary function.
; RUN: --from 7 --to 7
;= 7 Unsupported: in function @user: the unknown intrinsic `llvm.of.the.future` has no form in the dialect; no dialect has it

declare void @llvm.of.the.future()

define void @user() {
  call void @llvm.of.the.future()
  ret void
}
