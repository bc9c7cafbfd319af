; Before LLVM 7 the vector would start in r1, and not in r2.
; RUN: --to 6,7
;= 6 Unsupported: in function @f: passing a long vector without NEON has no form in the dialect; the oldest dialect that has it is 7
;= 7 converts

target triple = "armv7-unknown-linux-gnueabihf"

define void @f(i32 %n, <8 x i32> %v) "target-features"="-neon" {
  ret void
}
