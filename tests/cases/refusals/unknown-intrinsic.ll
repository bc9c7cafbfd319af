; An old reader would take it for an ordinary function.
; RUN: --from 7 --to 7
;= 7 Unsupported: in function @user: the unknown intrinsic `llvm.of.the.future` has no form in the dialect; no dialect has it; if the reader is a fork that does, name it with `--vendor-intrinsics` or `Options::vendor_intrinsics`

declare void @llvm.of.the.future()

define void @user() {
  call void @llvm.of.the.future()
  ret void
}
