; No function is both always and never inlined.
; RUN: --to 7,22 --unverified
;= 7,22 Parse: the input is not valid IR: in function @f: `noinline` and `alwaysinline` exclude each other

define void @f() alwaysinline noinline {
  ret void
}
