; An older back end would keep the stack in another register.
; RUN: --to 16,17
;= 16,17 converts
;= 16 loses hardening: attribute `shadowcallstack` (1)

target triple = "riscv64-unknown-linux-gnu"

define void @f() shadowcallstack {
  ret void
}
