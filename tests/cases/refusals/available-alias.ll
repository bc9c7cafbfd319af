; An alias needs a definition of its own.
; RUN: --to 15,16

@g = available_externally global i8 0
@a = available_externally alias i8, ptr @g
