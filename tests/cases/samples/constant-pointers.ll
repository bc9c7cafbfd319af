; Pointers inside constants: a byte offset into a global, a cycle, a function table, and a thread-
; local read through its intrinsic.
; RUN: --to 5..22
;= 5..22 converts
; EXIT: 37 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

@numbers = global [3 x i32] [i32 10, i32 20, i32 30]
@ring = global { ptr, ptr } { ptr @ring, ptr getelementptr (i8, ptr @numbers, i64 8) }
@table = global [1 x ptr] [ptr @read]
@extra = thread_local global i32 7

define i32 @read(ptr %from) {
  %value = load i32, ptr %from
  ret i32 %value
}

define i32 @main() {
  %self = load ptr, ptr @ring
  %second = getelementptr i8, ptr %self, i64 8
  %third = load ptr, ptr %second
  %reader = load ptr, ptr @table
  %thirty = call i32 %reader(ptr %third)
  %local = call ptr @llvm.threadlocal.address.p0(ptr @extra)
  %seven = load i32, ptr %local
  %status = add i32 %thirty, %seven
  ret i32 %status
}

declare ptr @llvm.threadlocal.address.p0(ptr)
