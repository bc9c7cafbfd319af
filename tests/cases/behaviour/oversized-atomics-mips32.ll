; This processor cannot exchange 64 bits, and no library has the __sync functions for them.
; RUN: --to 11,14,17
;= 11,14,17 converts
; LOOK: assembly
; HAS: __atomic_compare_exchange_8
; LACKS: __sync

target triple = "mipsel-unknown-linux-gnu"

define i64 @count(ptr %p) {
  %old = atomicrmw add ptr %p, i64 1 seq_cst, align 8
  ret i64 %old
}
