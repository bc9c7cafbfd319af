; Without the module flag that asks for it, no virtual function is removed.
; RUN: --to 10,11
;= 10,11 converts
;= 10 loses metadata `vcall_visibility` (1)
; EXIT: 5 opt -O2

target triple = "x86_64-unknown-linux-gnu"

@table = internal constant { [1 x ptr] } { [1 x ptr] [ptr @method] }, !type !0, !vcall_visibility !1
@object = global ptr @table

define internal i32 @method() {
  ret i32 5
}

define i32 @main() {
  %table = load volatile ptr, ptr @object
  %method = load ptr, ptr %table
  %result = call i32 %method()
  ret i32 %result
}

!0 = !{i64 0, !"Base"}
!1 = !{i64 2}
