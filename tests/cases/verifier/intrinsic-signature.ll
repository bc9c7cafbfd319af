; The operands of `smax` have the type of its result.
; RUN: --to 7,22 --unverified
;= 7,22 Parse: the input is not valid IR: in function @f: at `%r = call`: `llvm.smax` cannot have the type `i32 (i32, i64)`

declare i32 @llvm.smax.i32(i32, i64)

define i32 @f(i32 %a, i64 %b) {
  %r = call i32 @llvm.smax.i32(i32 %a, i64 %b)
  ret i32 %r
}
