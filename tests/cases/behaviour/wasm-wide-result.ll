; Before LLVM 19 this feature alone would return the halves of a result as two values.
; RUN: --to 11,14,18,19
;= 11,14,18,19 converts
;= 11,14,18 loses part of the attribute `target-features` (1)
; LOOK: assembly
; HAS: .functype[..]wide (i32) -> ()

target triple = "wasm32-unknown-unknown"

define i128 @wide() "target-features"="+multivalue" {
  ret i128 1
}
