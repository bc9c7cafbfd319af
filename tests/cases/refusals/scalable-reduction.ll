; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 11,12,14

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = call i8 @llvm.vector.reduce.add(<vscale x 4 x i8> zeroinitializer)
  ret void
}
