; The refusal names the construct, its function and a dialect that takes it.
; RUN: --to 8,9,11
;= 8 Unsupported: in function @user: inline assembly with a flag as an output has no form in the dialect; the oldest dialect that has it is 9
;= 9,11 converts

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = call i8 asm "", "={@ccz}"()
  ret void
}
