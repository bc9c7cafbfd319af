; From LLVM 15, x86 passes half in a vector register.
; RUN: --to 3.8,5..15
;= 3.8,5..15 converts
; EXIT: 12 opt -O0 -O2 with native/half-arguments.ll

target triple = "x86_64-unknown-linux-gnu"

declare half @apply(ptr, half, <2 x half>)

define half @add(half %a, half %b) {
  %sum = fadd half %a, %b
  ret half %sum
}

define i32 @main() {
  %sum = call half @apply(ptr @add, half 4.0, <2 x half> <half 1.0, half 8.0>)
  %whole = fptosi half %sum to i32
  ret i32 %whole
}
