; For LLVM 3.8 this name meant the server, which has AVX-512.
; RUN: --to 3.8,5
;= 3.8,5 converts
; LOOK: assembly
; HAS: %ymm
; LACKS: %zmm

target triple = "x86_64-unknown-linux-gnu"

define void @twice(ptr %p) "target-cpu"="skylake" {
  %v = load <8 x i64>, ptr %p
  %sum = add <8 x i64> %v, %v
  store <8 x i64> %sum, ptr %p
  ret void
}
