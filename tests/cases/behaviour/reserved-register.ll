; A back end that does not know the feature would use the register.
; RUN: --to 5,8
;= 5 Unsupported: in function @f: the feature `reserve-x4` has no form in the dialect; the oldest dialect that has it is 8
;= 8 converts
;= 8 loses hardening: feature `harden-sls-blr` (1)

target triple = "aarch64-unknown-linux-gnu"

define void @f() "target-features"="+reserve-x4,+harden-sls-blr" {
  ret void
}
