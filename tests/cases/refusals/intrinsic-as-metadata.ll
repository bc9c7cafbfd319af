; An intrinsic that is expanded cannot be named by an argument.
; RUN: --from 14 --unverified --to 7

declare i32 @llvm.smax.i32(i32, i32)
declare i64 @llvm.read_register.i64(metadata)

define void @f() {
  call i64 @llvm.read_register.i64(metadata i32 (i32, i32)* @llvm.smax.i32)
  ret void
}
