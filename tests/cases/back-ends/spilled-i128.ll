; LLVM 14 splits this argument between a register and the stack.
; RUN: --from 14 --to 22 --emit ll
;= 22 Unsupported: in function @g: an `i128` argument that is not in registers has no form in the dialect; it is passed in another place there

target triple = "x86_64-unknown-linux-gnu"

define void @g(void (i64, i64, i64, i64, i64, i128)* %f) {
  call void %f(i64 1, i64 2, i64 3, i64 4, i64 5, i128 6)
  ret void
}
