; What would mean more, or nothing, in the dialect is dropped and reported.
; RUN: --to 7 --emit ll
; COUNT: 1 !nonnull

define void @f(ptr %p) "no-builtins" "zero-call-used-regs"="all" {
  %may_be_poison = load ptr, ptr %p, !nonnull !{}
  %defined = load ptr, ptr %p, !nonnull !{}, !noundef !{}
  ret void
}
