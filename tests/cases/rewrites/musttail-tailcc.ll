; Guaranteed tail calls stay so. Fifty million calls deep, others would overflow the stack.
; RUN: --to 11,14
;= 11,14 converts
; EXIT: 7 -O0 -O2

define tailcc i32 @count(ptr align 8 %p, i32 %left) {
  %done = icmp eq i32 %left, 0
  br i1 %done, label %end, label %again
end: ret i32 7
again:
  %less = sub i32 %left, 1
  %r = musttail call tailcc i32 @pass(ptr align 4 %p, i32 %less, i64 0)
  ret i32 %r
}

define tailcc i32 @pass(ptr %p, i32 %left, i64) {
  %r = musttail call tailcc i32 @count(ptr %p, i32 %left)
  ret i32 %r
}

define i32 @main() {
  %r = call tailcc i32 @count(ptr null, i32 50000000)
  ret i32 %r
}
