; LLVM 15 moved half to other registers.
; RUN: --from 14 --to 22 --emit ll

target triple = "x86_64-unknown-linux-gnu"
declare void @native(half)

define void @g(half %x) {
  call void @native(half %x)
  ret void
}
