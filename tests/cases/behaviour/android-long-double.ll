; Android's long double is fp128 on x86-64, and its C library has no sqrtf128.
; RUN: --to 7,14,18
;= 7,14,18 converts
; LOOK: assembly
; HAS: sqrtl
; HAS: tanl
; HAS: fmodl
; LACKS: f128@

target triple = "x86_64-unknown-linux-android24"

define fp128 @maths(fp128 %x) "target-features"="+mmx,+sse2" {
  %root = call fp128 @llvm.sqrt.f128(fp128 %x)
  %slope = call fp128 @llvm.tan.f128(fp128 %root)
  %rest = frem fp128 %slope, %x
  ret fp128 %rest
}
