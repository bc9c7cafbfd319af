; A phi needs an entry for each predecessor.
; RUN: --to 7,22 --unverified
;= 7,22 Parse: the input is not valid IR: in function @f: at `%r = phi`: it has 1 entries for 2 edges into its block

define i32 @f(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %r = phi i32 [ 1, %left ]
  ret i32 %r
}
