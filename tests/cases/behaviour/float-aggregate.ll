; Clang states an alignment on the stack that older back ends choose by themselves.
; RUN: --to 5..13
;= 5..13 converts
; LOOK: assembly
; HAS: fadd[..]s0, s0, s1

target triple = "aarch64-unknown-linux-gnu"

declare void @vectors([2 x <4 x float>] alignstack(16))

define float @sum([2 x float] alignstack(8) %point) {
  %x = extractvalue [2 x float] %point, 0
  %y = extractvalue [2 x float] %point, 1
  %sum = fadd float %x, %y
  ret float %sum
}

define void @caller() {
  call void @vectors([2 x <4 x float>] alignstack(16) zeroinitializer)
  ret void
}
