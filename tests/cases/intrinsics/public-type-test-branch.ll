; The test passes also where its result is used, and for a table that this module does not know.
; RUN: --to 7,14
;= 7,14 converts
; EXIT: 3 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @main(i32 %count, ptr %table) {
  %is.derived = call i1 @llvm.public.type.test(ptr %table, metadata !"_ZTS4Base")
  br i1 %is.derived, label %passed, label %failed
passed:
  ret i32 3
failed:
  ret i32 4
}
