; A string that a release would ignore is refused if the ABI depends on it.
; RUN: --to 10,11
;= 10 Unsupported: in function @gateway: the attribute "cmse_nonsecure_entry" has no form in the dialect; the oldest dialect that has it is 11
;= 11 converts

target triple = "thumbv8m.main-unknown-none-eabi"

define void @gateway() "cmse_nonsecure_entry" {
  ret void
}
