; The caller extends an int for the C library where the convention says so.
; RUN: --to 14 --emit ll
;= 14 converts
; HAS: i32 signext %n

target triple = "s390x-unknown-linux-gnu"

define double @f(double %x, i32 %n) {
  %y = call double @llvm.ldexp.f64.i32(double %x, i32 %n)
  ret double %y
}
