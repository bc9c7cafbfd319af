; LLVM 15 and 16 put a jump and the distance of the type's proxy at the function's start.
; RUN: --from 15 --to 14,17,22
;= 14,17,22 converts
; EXIT: 9 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

@proxy = private constant i32 9

define i32 @main() !func_sanitize !0 {
  %distance.place = getelementptr i8, ptr @main, i64 4
  %distance = load volatile i32, ptr %distance.place, align 1
  %place = getelementptr i8, ptr @main, i32 %distance
  %value = load volatile i32, ptr %place
  ret i32 %value
}

!0 = !{i32 846595819, ptr @proxy}
