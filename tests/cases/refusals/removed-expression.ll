; An initialiser cannot become instructions.
; RUN: --from 14 --to 18
;= 18 Unsupported: in @holder: the constant expression `and` has no form in the dialect; the dialects that have it are 3.2 to 17

@a = global i8 0
@holder = global i64 and (i64 ptrtoint (i8* @a to i64), i64 4080)
