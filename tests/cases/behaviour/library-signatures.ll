; An old optimiser simplifies these calls, and assumes the signatures that C gives them.
; RUN: --to 5..15
;= 5..15 converts
; HAS: declare i8* @strchr(i8*, i32)
; HAS: declare i8* @stpcpy(i8*, i8*)
; HAS: declare i64 @strtol(i8*, i8**, i32)
; EXIT: 47 opt -O2

target triple = "x86_64-unknown-linux-gnu"

%record = type { [16 x i8], i32 }

@text = constant [3 x i8] c"42\00"

declare ptr @strchr(ptr, i32)
declare ptr @stpcpy(ptr, ptr)
declare i64 @strtol(ptr, ptr, i32)

define i32 @main() {
  %records = alloca [2 x %record]
  %rest = alloca ptr
  %end = call ptr @stpcpy(ptr %records, ptr @text)
  %number = getelementptr %record, ptr %end, i64 0, i32 1
  store i32 5, ptr %number, align 1
  %same = call ptr @strchr(ptr %records, i32 0)
  %place = getelementptr %record, ptr %same, i64 0, i32 1
  %five = load i32, ptr %place, align 1
  %wide = call i64 @strtol(ptr @text, ptr %rest, i32 10)
  %parsed = trunc i64 %wide to i32
  %sum = add i32 %five, %parsed
  ret i32 %sum
}
