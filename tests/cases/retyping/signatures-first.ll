; Signatures come before the evidence.
; RUN: --to 14 --signatures signatures/first.ll
;= 14 converts
; HAS: %list = type { %hidden*, i32 }
; HAS: %hidden = type { %list*, %Qubit* }
; HAS: %Qubit = type opaque
; HAS: @head = global %list* null
; HAS: define i8* @next(%Qubit* %item, void (%list*)* %callback)
; LACKS: absent

%list = type { ptr, i32 }
@head = global ptr null

define ptr @next(ptr %item, ptr %callback) {
  %number = getelementptr %list, ptr %item, i32 0, i32 1
  store double 1.0, ptr %callback
  ret ptr %number
}
