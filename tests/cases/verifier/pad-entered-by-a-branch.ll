; Only unwinding leads to a landing pad.
; RUN: --to 7,22 --unverified
;= 7,22 Parse: the input is not valid IR: in function @f: at `%e = landingpad`: it is entered by a `br` that does not unwind to it

declare i32 @personality(...)

define void @f() personality ptr @personality {
entry:
  br label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
}
