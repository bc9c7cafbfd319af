; A pointer keeps its width or is refused.
; RUN: --to 9
;= 9 Unsupported: in function @user: a 32-bit pointer in address space 270 has no form in the dialect; such pointers have 64 bits there

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = load ptr addrspace(270), ptr %p
  ret void
}
