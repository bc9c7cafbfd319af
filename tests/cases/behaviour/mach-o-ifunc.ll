; An older back end would make the symbol an alias of its resolver. Nothing here says whether the
; pointer is `sret` or `byval`, so no function can stand in.
; RUN: --to 17,18
;= 17 Unsupported: in @chosen: an ifunc on Mach-O has no form in the dialect; the oldest dialect that has it is 18
;= 18 converts

target triple = "x86_64-apple-macosx11.0.0"

@chosen = ifunc void (ptr), ptr @resolver

define ptr @resolver() {
  ret ptr null
}
