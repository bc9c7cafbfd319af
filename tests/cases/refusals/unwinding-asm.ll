; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 12,13,14
;= 12 Unsupported: in function @user: inline assembly that unwinds has no form in the dialect; the oldest dialect that has it is 13
;= 13,14 converts

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  call void asm unwind "", ""()
  ret void
}
