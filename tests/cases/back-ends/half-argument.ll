; LLVM 15 moved half to other registers.
; RUN: --from 14 --to 22 --emit ll
;= 22 Unsupported: in function @g: passing `half` to or from @native on x86 has no form in the dialect; it is passed in another register there

target triple = "x86_64-unknown-linux-gnu"
declare void @native(half)

define void @g(half %x) {
  call void @native(half %x)
  ret void
}
