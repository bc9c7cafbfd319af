; A fork may have an intrinsic of a later release. What can be rewritten still is.
; RUN: --to 7 --vendor-intrinsics llvm.
;= 7 converts
; HAS: call void @llvm.x86.serialize()
; LACKS: llvm.smax

target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a) {
  call void @llvm.x86.serialize()
  %b = call i32 @llvm.smax.i32(i32 %a, i32 0)
  ret i32 %b
}
