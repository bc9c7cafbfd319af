; %x does not dominate its use.
; RUN: --unverified --to 3.2..spir
;= 3.2..spir Parse: the input is not valid IR: in function @f: at `ret`, instruction 1 of %b: %x does not dominate this use

define i32 @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %x = add i32 1, 2
  br label %b
b:
  ret i32 %x
}
