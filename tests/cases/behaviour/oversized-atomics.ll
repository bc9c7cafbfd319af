; Without cmpxchg16b the library does these, and a misaligned one too.
; RUN: --to 3.8,5..18
;= 3.8,5..18 converts
; EXIT: 29 opt -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

@cell = global i128 7, align 16
@bytes = global [16 x i8] zeroinitializer, align 8

define i32 @main() {
  %seven = atomicrmw add ptr @cell, i128 2 seq_cst, align 16
  %swap = cmpxchg ptr @cell, i128 9, i128 11 acq_rel acquire, align 16
  %eleven = atomicrmw xchg ptr @cell, i128 1 seq_cst, align 16
  store atomic i128 %eleven, ptr @cell release, align 16
  %again = load atomic i128, ptr @cell acquire, align 16
  %zero = atomicrmw or ptr getelementptr (i8, ptr @bytes, i64 2), i32 5 seq_cst, align 2
  %some = add i128 %seven, %eleven
  %sum = add i128 %some, %again
  %low = trunc i128 %sum to i32
  %status = add i32 %low, %zero
  ret i32 %status
}
