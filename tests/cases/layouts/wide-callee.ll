; Wide arguments keep their places, so this links with a caller that was not converted.
; RUN: --to 5,7,11,14,17,19
;= 5,7,11,14,17,19 converts
; EXIT: 42 -O2 with wide-caller.ll

target triple = "x86_64-unknown-linux-gnu"
%record = type { i8, i128, i16 }

define i128 @wide(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i128 %split, i64 %f, i64 %g, i128 %late, ptr byval(%record) %r) {
  %tail.at = getelementptr %record, ptr %r, i32 0, i32 2
  %tail = load i16, ptr %tail.at
  %sum = add i64 %f, %g
  %sum.wide = zext i64 %sum to i128
  %tail.wide = zext i16 %tail to i128
  %difference = sub i128 %split, %late
  %part = add i128 %difference, %sum.wide
  %all = add i128 %part, %tail.wide
  ret i128 %all
}
