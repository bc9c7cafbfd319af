; Were freeze simply removed, the optimiser would fold the difference to undef.
; RUN: --to 7
;= 7 converts
; EXIT: 1 opt -O2

define i32 @main() {
  %slot = alloca i32
  %unset = load i32, ptr %slot
  %frozen = freeze i32 %unset
  %odd = or i32 %frozen, 1
  %even = and i32 %frozen, -2
  %one = sub i32 %odd, %even
  ret i32 %one
}
