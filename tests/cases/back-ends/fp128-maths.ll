; Maths on fp128 calls its own functions, not those of long double.
; RUN: --to 14,17
;= 14,17 converts
; EXIT: 56 -O1

target triple = "x86_64-unknown-linux-gnu"
@x = global double 6.25

define i32 @main() {
  %narrow = load volatile double, ptr @x
  %x = fpext double %narrow to fp128
  %root = call fp128 @llvm.sqrt.f128(fp128 %x)
  %rest = frem fp128 %x, %root
  %scaled = call fp128 @llvm.ldexp.f128.i32(fp128 %rest, i32 4)
  %sum = call fp128 @llvm.fma.f128(fp128 %root, fp128 %scaled, fp128 %x)
  %status = call i32 @llvm.lround.i32.f128(fp128 %sum)
  ret i32 %status
}
