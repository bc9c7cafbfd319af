; Before LLVM 19 the length of memcpy.inline must be a constant, so only the other call stays.
; RUN: --to 11,14,18
;= 11,14,18 converts
; COUNT: 1 call void @llvm.memcpy.inline
; EXIT: 9 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"
@from = global [2 x i8] c"\04\05"
@to = global [2 x i8] zeroinitializer

define i32 @main(i32 %one) {
  %second = getelementptr i8, ptr @to, i32 1
  call void @llvm.memcpy.inline.p0.p0.i32(ptr @to, ptr @from, i32 %one, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i32(ptr %second, ptr getelementptr (i8, ptr @from, i32 1), i32 1, i1 false)
  %a = load i8, ptr @to
  %b = load i8, ptr %second
  %sum = add i8 %a, %b
  %status = zext i8 %sum to i32
  ret i32 %status
}
