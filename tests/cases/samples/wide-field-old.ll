; The reverse of wide-field.ll: written for LLVM 17 or older, where field 2 is at byte 24. LLVM 18
; and later rewrite the layout as they load it.
; RUN: --from 17 --to 5..22
;= 5..22 converts
; EXIT: 24 -O0 -O2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%record = type { i8, i128, i16 }

define i32 @main() {
  %slot = alloca %record
  %field = getelementptr %record, ptr %slot, i32 0, i32 2
  %start = ptrtoint ptr %slot to i64
  %end = ptrtoint ptr %field to i64
  %offset = sub i64 %end, %start
  %status = trunc i64 %offset to i32
  ret i32 %status
}
