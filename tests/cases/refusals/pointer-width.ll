; A pointer keeps its width or is refused.
; RUN: --to 9

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = load ptr addrspace(270), ptr %p
  ret void
}
