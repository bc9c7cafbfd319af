; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 11,12,14
;= 11 Unsupported: in function @user: `llvm.vector.reduce.add` on a scalable vector has no form in the dialect; the oldest dialect that has it is 12
;= 12,14 converts

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = call i8 @llvm.vector.reduce.add(<vscale x 4 x i8> zeroinitializer)
  ret void
}
