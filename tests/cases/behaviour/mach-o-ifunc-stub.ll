; Before 18 an ifunc on Mach-O becomes a function that asks its resolver once. It passes its arguments
; as the resolver's choices take them.
; RUN: --to 7,14,17 --emit ll
;= 7,14,17 converts
; LACKS: = ifunc
; HAS: define void @fill([..] sret[..], i8 signext
; LOOK: assembly
; THEN: _fill:
; THEN: lda
; HAS: bl[..]_pick
; HAS: stlr
; HAS: blr

target triple = "arm64-apple-macosx12.0.0"

@fill = ifunc void (ptr, i8), ptr @pick
@is_fast = external global i1

declare void @fast(ptr sret([4 x i64]), i8 signext)
declare void @slow(ptr sret([4 x i64]), i8 signext)

define ptr @pick() noinline {
  %is_fast = load i1, ptr @is_fast
  %choice = select i1 %is_fast, ptr @fast, ptr @slow
  ret ptr %choice
}
