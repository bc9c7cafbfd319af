; The result survives, and so do the registers that a native caller relies on.
; RUN: --to 5..17
;= 5..17 converts
; EXIT: 63 opt -O0 -O2 with native/preserving-caller.ll

target triple = "x86_64-unknown-linux-gnu"

define preserve_mostcc i32 @most(i32 %x) noinline {
  call void asm sideeffect "xorl %edi, %edi; xorl %esi, %esi; xorl %edx, %edx", "~{rdi},~{rsi},~{rdx},~{flags}"()
  %twice = shl i32 %x, 1
  ret i32 %twice
}

define preserve_allcc double @all(double %x) noinline {
  call void asm sideeffect "xorps %xmm1, %xmm1; xorl %eax, %eax", "~{xmm1},~{rax},~{flags}"()
  %twice = fadd double %x, %x
  ret double %twice
}

declare i32 @native_caller(i32, i32, i32, double, double)

define i32 @main() {
  %own = call preserve_mostcc i32 @most(i32 10)
  %native = call i32 @native_caller(i32 1, i32 2, i32 4, double 3.0, double 25.0)
  %wide = call preserve_allcc double @all(double 1.5)
  %small = fptosi double %wide to i32
  %some = add i32 %own, %native
  %sum = add i32 %some, %small
  ret i32 %sum
}
