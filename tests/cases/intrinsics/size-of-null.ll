; The oldest `objectsize` gives 0 for `null`, where this one is asked to give "unknown".
; RUN: --to 3.8 --emit ll
;= 3.8 converts
; RUN: --to 5,7,14
;= 5,7,14 converts
; EXIT: 7 opt -O0

target triple = "x86_64-unknown-linux-gnu"

@buffer = global [9 x i8] zeroinitializer

define i32 @main() {
  %slot = alloca ptr
  store ptr null, ptr %slot
  %nothing = load ptr, ptr %slot
  %unknown = call i32 @llvm.objectsize(ptr %nothing, i1 false, i1 true, i1 false)
  %dynamic = call i32 @llvm.objectsize(ptr %nothing, i1 false, i1 true, i1 true)
  %least = call i32 @llvm.objectsize(ptr %nothing, i1 true, i1 true, i1 false)
  %known = call i32 @llvm.objectsize(ptr @buffer, i1 false, i1 true, i1 false)
  %both = add i32 %unknown, %dynamic
  %others = add i32 %least, %known
  %total = add i32 %both, %others
  ret i32 %total
}
