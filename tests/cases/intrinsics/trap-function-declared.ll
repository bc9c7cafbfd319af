; The function need not be in the module, and a trap without one stays an instruction.
; RUN: --to 7,11
;= 7,11 converts
; LOOK: assembly
; THEN: call[..]on_trap
; THEN: ud2

target triple = "x86_64-unknown-linux-gnu"

define void @named() {
  call void @llvm.ubsantrap(i8 0) "trap-func-name"="on_trap"
  unreachable
}

define void @plain() {
  call void @llvm.ubsantrap(i8 0)
  unreachable
}
