; An old optimiser takes `tail` to mean that no local is read, and would remove the store.
; RUN: --to 3.8,5..11
;= 3.8,5..11 converts
; EXIT: 6 opt -O2 with native/first-field.ll

target triple = "x86_64-unknown-linux-gnu"

declare i32 @first(ptr byval([8 x i32]) align 8)

define i32 @main() {
  %record = alloca [8 x i32], align 8
  store i32 6, ptr %record
  %first = tail call i32 @first(ptr byval([8 x i32]) align 8 %record)
  ret i32 %first
}
