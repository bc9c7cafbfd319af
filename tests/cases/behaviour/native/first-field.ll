target triple = "x86_64-unknown-linux-gnu"

define i32 @first(ptr byval([8 x i32]) align 8 %record) {
  %first = load i32, ptr %record
  ret i32 %first
}
