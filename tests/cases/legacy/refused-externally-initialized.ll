; What has no old form is refused by name.
; RUN: --to 3.2,3.3
;= 3.2 Unsupported: in @g: `externally_initialized` on a local variable has no form in the dialect; the oldest dialect that has it is 3.3
;= 3.3 converts

@g = internal externally_initialized global i8 0
