; Before LLVM 19 the length of memset.inline must be a constant, and before 15 there is none.
; RUN: --to 7,14,15,18,19
;= 7,14,15,18,19 converts
; EXIT: 10 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"
@to = global [3 x i8] zeroinitializer

define i32 @main(i32 %one) {
  %third = getelementptr i8, ptr @to, i32 2
  call void @llvm.memset.inline.p0.i32(ptr @to, i8 4, i32 %one, i1 false)
  call void @llvm.memset.inline.p0.i32(ptr %third, i8 6, i32 1, i1 false)
  %a = load i8, ptr @to
  %b = load i8, ptr getelementptr (i8, ptr @to, i32 1)
  %c = load i8, ptr %third
  %two = add i8 %a, %b
  %sum = add i8 %two, %c
  %status = zext i8 %sum to i32
  ret i32 %status
}
