; %x does not dominate its use.
; RUN: --unverified --to 3.2..spir

define i32 @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %x = add i32 1, 2
  br label %b
b:
  ret i32 %x
}
