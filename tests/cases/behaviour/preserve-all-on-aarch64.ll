; This back end got the convention later than x86's.
; RUN: --to 16,17
;= 16 Unsupported: in function @f: the calling convention `preserve_allcc` has no form in the dialect; the oldest dialect that has it is 17
;= 17 converts

target triple = "aarch64-unknown-linux-gnu"

define preserve_allcc void @f() {
  ret void
}
