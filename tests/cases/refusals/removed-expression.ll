; An initialiser cannot become instructions.
; RUN: --from 14 --to 18

@a = global i8 0
@holder = global i64 and (i64 ptrtoint (i8* @a to i64), i64 4080)
