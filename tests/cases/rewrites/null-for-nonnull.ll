; Passing null for nonnull is harmless while the callee ignores it, so the test for null must
; survive an old optimiser.
; RUN: --to 5..22
;= 5..22 converts
;= 5..12 loses attribute `nonnull` (1)
; EXIT: 1 opt -O2

@nothing = global ptr null
declare i32 @getpid(ptr)

define i32 @main() {
  %p = load ptr, ptr @nothing
  call i32 @getpid(ptr nonnull %p)
  %is_null = icmp eq ptr %p, null
  %status = zext i1 %is_null to i32
  ret i32 %status
}
