; What would mean more, or nothing, in the dialect is dropped and reported.
; RUN: --to 7 --emit ll
;= 7 converts
;= 7 loses attribute `no-builtin` (1)
;= 7 loses hardening: attribute `zero-call-used-regs` (1)
;= 7 loses metadata `nonnull` (1)
;= 7 loses metadata `noundef` (1)
; COUNT: 1 !nonnull

define void @f(ptr %p) "no-builtins" "zero-call-used-regs"="all" {
  %may_be_poison = load ptr, ptr %p, !nonnull !{}
  %defined = load ptr, ptr %p, !nonnull !{}, !noundef !{}
  ret void
}
