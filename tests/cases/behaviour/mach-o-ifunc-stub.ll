; Before 18 an ifunc on Mach-O becomes a function that asks its resolver once.
; RUN: --to 7,14,17 --emit ll
;= 7,14,17 converts
; LACKS: = ifunc
; HAS: define i32 @fill()
; LOOK: assembly
; THEN: _fill:
; THEN: lda
; HAS: bl[..]_pick
; HAS: stlr
; HAS: blr

target triple = "arm64-apple-macosx12.0.0"

@fill = ifunc i32 (), ptr @pick
@is_fast = external global i1

declare i32 @fast()
declare i32 @slow()

define ptr @pick() noinline {
  %is_fast = load i1, ptr @is_fast
  %choice = select i1 %is_fast, ptr @fast, ptr @slow
  ret ptr %choice
}
