; From LLVM 11 the register holds the bits of a half, and no float.
; RUN: --to 7,11
;= 7,11 converts
; LOOK: assembly
; HAS: strh
; LACKS: f2h

target triple = "armv7-unknown-linux-gnueabihf"

define void @keep(half %h, ptr %place) {
  store half %h, ptr %place
  ret void
}
