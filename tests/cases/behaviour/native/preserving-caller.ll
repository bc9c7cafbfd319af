target triple = "x86_64-unknown-linux-gnu"

declare preserve_mostcc i32 @most(i32)
declare preserve_allcc double @all(double)

define i32 @native_caller(i32 %a, i32 %b, i32 %c, double %x, double %y) {
  %two = call preserve_mostcc i32 @most(i32 %a)
  %six = call preserve_allcc double @all(double %x)
  %reals = fadd double %six, %y
  %whole = fptosi double %reals to i32
  %1 = add i32 %two, %a
  %2 = add i32 %1, %b
  %3 = add i32 %2, %c
  %4 = add i32 %3, %whole
  ret i32 %4
}
