; The words of -fsanitize=function stand before the function, and are never run.
; RUN: --to 5,14..17
;= 5,14..17 converts
; EXIT: 42 opt -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @callee() !func_sanitize !0 {
  ret i32 35
}

define i32 @main() !func_sanitize !0 {
  %hash.place = getelementptr i8, ptr @callee, i64 -4
  %hash = load volatile i32, ptr %hash.place, align 1
  %result = call i32 @callee()
  %sum = add i32 %hash, %result
  ret i32 %sum
}

!0 = !{i32 -1056584962, i32 7}
