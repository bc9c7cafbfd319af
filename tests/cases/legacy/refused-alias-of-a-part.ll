; What has no old form is refused by name.
; RUN: --to 3.2,3.5

@g = global [2 x i8] undef
@a = alias i8, getelementptr (i8, ptr @g, i64 1)
