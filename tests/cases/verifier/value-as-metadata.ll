; A rewritten intrinsic takes no value as metadata.
; RUN: --from 14 --unverified --to 7
;= 7 Parse: the input is not valid IR: in function @f: at `%1 = call`: `llvm.smax` cannot have the type `i32 (metadata, i32)`

declare i32 @llvm.smax.i32(metadata, i32)

define void @f(i32 %n) {
  call i32 @llvm.smax.i32(metadata i32 %n, i32 0)
  ret void
}
