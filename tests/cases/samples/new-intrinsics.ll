; An old LLVM parses an unknown llvm.* name as an ordinary external function, so this verifies there
; and fails only at link time unless the calls are expanded.
; RUN: --to 5..22
;= 5..22 converts
; EXIT: 42 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @main(i32 %argc, ptr %argv) {
  %larger = call i32 @llvm.smax.i32(i32 %argc, i32 40)
  %order = call i32 @llvm.scmp.i32.i32(i32 %larger, i32 7)
  %negative = sub i32 0, %argc
  %size = call i32 @llvm.abs.i32(i32 %negative, i1 false)
  %part = add i32 %larger, %order
  %status = add i32 %part, %size
  ret i32 %status
}

declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.scmp.i32.i32(i32, i32)
declare i32 @llvm.abs.i32(i32, i1)
