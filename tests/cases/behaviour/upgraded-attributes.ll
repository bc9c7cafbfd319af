; Only LLVM's reader of bitcode upgrades these, so text must have the new forms.
; RUN: --from 7 --to 11,17 --emit ll
;= 11,17 converts
; HAS: null_pointer_is_valid
; HAS: "frame-pointer"="all"
; LACKS: "frame-pointer"="non-leaf"

target triple = "x86_64-unknown-linux-gnu"

define i1 @is_null(i32* %p) "null-pointer-is-valid"="true" "no-frame-pointer-elim"="true" "no-frame-pointer-elim-non-leaf" {
  store volatile i32 0, i32* %p
  %is.null = icmp eq i32* %p, null
  ret i1 %is.null
}
