; LLVM 3.9 to 6 would call a checker that MinGW's library lacks.
; RUN: --to 3.8,5,7
;= 3.8,5,7 converts
;= 5 loses hardening: attribute `sspreq` (1)
; LOOK: assembly
; LACKS: __security_check_cookie

target triple = "x86_64-w64-windows-gnu"

define void @f() sspreq {
  ret void
}
