; An intrinsic that is expanded cannot be named by an argument.
; RUN: --from 14 --unverified --to 7
;= 7 Unsupported: in function @f: at `%1 = call`: @llvm.smax.i32 can only be called, since the dialect has no form of it

declare i32 @llvm.smax.i32(i32, i32)
declare i64 @llvm.read_register.i64(metadata)

define void @f() {
  call i64 @llvm.read_register.i64(metadata i32 (i32, i32)* @llvm.smax.i32)
  ret void
}
