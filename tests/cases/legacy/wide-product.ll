; A product of more than 128 bits is right.
; RUN: --to 3.8
;= 3.8 converts
; EXIT: 42 -O2

@a = global i200 -3
@b = global i200 u0x123456789ABCDEF0FEDCBA9876543210F1E2D3C4B5A69788

define i32 @main() {
  %a = load i200, ptr @a
  %b = load i200, ptr @b
  %product = mul i200 %b, %a
  %twice = add i200 %b, %b
  %thrice = add i200 %twice, %b
  %nothing = add i200 %product, %thrice
  %is_right = icmp eq i200 %nothing, 0
  %status = select i1 %is_right, i32 42, i32 1
  ret i32 %status
}
