; What has no old form is refused by name.
; RUN: --to 3.2,3.5
;= 3.2 Unsupported: in function @f: `musttail` has no form in the dialect; the oldest dialect that has it is 3.5
;= 3.5 converts

define void @f() {
  musttail call void @f()
  ret void
}
