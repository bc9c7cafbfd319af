; A class that other programs may derive from passes every test of its type.
; RUN: --to 7,14,15
;= 7,14,15 converts
; EXIT: 3 opt -O2

target triple = "x86_64-unknown-linux-gnu"

@table = constant [1 x ptr] [ptr @method], !type !0

define i32 @method() {
  ret i32 3
}

define i32 @main() {
  %is.derived = call i1 @llvm.public.type.test(ptr @table, metadata !"_ZTS4Base")
  call void @llvm.assume(i1 %is.derived)
  %method = load ptr, ptr @table
  %result = call i32 %method()
  ret i32 %result
}

!0 = !{i64 0, !"_ZTS4Base"}
