; A trap that names a function calls it with the kind of check.
; RUN: --to 5..14
;= 5..14 converts
; EXIT: 21 opt -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

declare void @exit(i32)

define void @on_trap(i8 zeroext %kind) {
  %status = zext i8 %kind to i32
  call void @exit(i32 %status)
  unreachable
}

define i32 @main() {
  call void @llvm.ubsantrap(i8 21) "trap-func-name"="on_trap"
  unreachable
}
