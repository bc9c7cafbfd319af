; Wide arguments keep their places, so this links with a callee that was not converted.
; RUN: --to 5,7,11,14,17,19
;= 5,7,11,14,17,19 converts
; EXIT: 42 -O2 with wide-callee.ll

target triple = "x86_64-unknown-linux-gnu"
%record = type { i8, i128, i16 }
@record = global %record { i8 1, i128 2, i16 30 }
declare i128 @wide(i64, i64, i64, i64, i64, i128, i64, i64, i128, ptr byval(%record))

define i32 @main() {
  %all = call i128 @wide(i64 0, i64 0, i64 0, i64 0, i64 0, i128 u0x50000000000000009, i64 1, i64 4, i128 u0x50000000000000002, ptr byval(%record) @record)
  %right = icmp eq i128 %all, 42
  %status = select i1 %right, i32 42, i32 1
  ret i32 %status
}
