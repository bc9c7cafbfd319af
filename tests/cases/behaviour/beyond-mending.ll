; What a rewrite cannot mend gets a warning.
; RUN: --to 11,18
;= 11,18 converts
;= 11 warns: the x86 back end of LLVM 11 cannot compile `bfloat`
;= 11 warns: @native returns a struct in memory, whose fields have other offsets in dialect 11; only converted code can be at both ends of its calls
;= 11 warns: @halt may loop forever without a side effect, and an optimiser before LLVM 12 removes such calls

target triple = "x86_64-unknown-linux-gnu"

declare { i8, i128, i128 } @native()

define bfloat @twice(bfloat %x) {
  %sum = fadd bfloat %x, %x
  ret bfloat %sum
}

define void @halt() noreturn memory(none) {
  br label %again
again:
  br label %again
}
