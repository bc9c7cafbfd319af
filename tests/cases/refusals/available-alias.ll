; An alias needs a definition of its own.
; RUN: --to 15,16
;= 15 Unsupported: in @a: an `available_externally` alias has no form in the dialect; the oldest dialect that has it is 16
;= 16 converts

@g = available_externally global i8 0
@a = available_externally alias i8, ptr @g
