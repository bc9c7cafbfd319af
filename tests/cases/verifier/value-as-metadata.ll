; A rewritten intrinsic takes no value as metadata.
; RUN: --from 14 --unverified --to 7

declare i32 @llvm.smax.i32(metadata, i32)

define void @f(i32 %n) {
  call i32 @llvm.smax.i32(metadata i32 %n, i32 0)
  ret void
}
