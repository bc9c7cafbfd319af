; What has no old form is refused by name.
; RUN: --to 3.2,3.5
;= 3.2 Unsupported: in @a: an alias of part of a global has no form in the dialect; the oldest dialect that has it is 3.5
;= 3.5 converts

@g = global [2 x i8] undef
@a = alias i8, getelementptr (i8, ptr @g, i64 1)
