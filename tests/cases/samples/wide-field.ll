; x86-64 aligns i128 to 16 bytes from LLVM 18 on and to 8 before, and llc replaces a module's layout
; with its own. Field 2 is at byte 32 here and must stay there.
; RUN: --to 5..22
;= 5..22 converts
; EXIT: 32 -O0 -O2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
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
