; From LLVM 12 the frame must be byval, which an opaque pointer no longer gives a type.
; RUN: --from 7 --to 14,17,22
;= 14,17,22 converts
; RUN: --from 11 --to 14,22 --emit ll
;= 14,22 converts
; HAS: byval(%frame)
; LOOK: assembly
; HAS: iretq

target triple = "x86_64-unknown-linux-gnu"

%frame = type { i64, i64, i64, i64, i64 }

@address = global i64 0

define x86_intrcc void @handler(%frame* %frame, i64 %code) {
  %place = getelementptr %frame, %frame* %frame, i64 0, i32 0
  %address = load i64, i64* %place
  store volatile i64 %address, i64* @address
  ret void
}
