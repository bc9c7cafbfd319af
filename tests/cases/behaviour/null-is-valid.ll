; No optimiser removes the test for null, however its release spells that.
; RUN: --to 3.8,5..11
;= 3.8,5..11 converts
;= 3.8,5,6 loses the optimisation of a function in which null is valid (2)
; RUN: --through 7 --to 5,17 --emit ll
;= 5,17 converts
;= 5 loses the optimisation of a function in which null is valid (2)
; EXIT: 3 opt -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @is_null(ptr dereferenceable(1) %base) null_pointer_is_valid optsize noinline {
  %is.null = icmp eq ptr %base, null
  %status = select i1 %is.null, i32 3, i32 4
  ret i32 %status
}

@nothing = global ptr null

define i32 @main() null_pointer_is_valid {
  %base = load volatile ptr, ptr @nothing
  %status = call i32 @is_null(ptr %base)
  ret i32 %status
}
