; The older shapes compute the same: 200 + 101 rounds to 151, 2^64 - 1 + 2 + 1 is 2 with a carry, and
; 5 - 7 - 1 is -3 with a borrow.
; RUN: --to 5..9,22
;= 5..9,22 converts
; EXIT: 152 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
  %means = call <16 x i8> @llvm.x86.sse2.pavg.b(<16 x i8> splat (i8 200), <16 x i8> splat (i8 101))
  %mean = extractelement <16 x i8> %means, i32 3
  %added = call { i8, i64 } @llvm.x86.addcarry.64(i8 1, i64 -1, i64 2)
  %carry = extractvalue { i8, i64 } %added, 0
  %sum = extractvalue { i8, i64 } %added, 1
  %taken = call { i8, i32 } @llvm.x86.subborrow.32(i8 %carry, i32 5, i32 7)
  %borrow = extractvalue { i8, i32 } %taken, 0
  %difference = extractvalue { i8, i32 } %taken, 1
  %flags = add i8 %carry, %borrow
  %bytes = add i8 %mean, %flags
  %first = zext i8 %bytes to i32
  %second = trunc i64 %sum to i32
  %partial = add i32 %first, %second
  %total = add i32 %partial, %difference
  ret i32 %total
}
