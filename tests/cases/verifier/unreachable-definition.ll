; A value from an unreachable block reaches no use.
; RUN: --unverified --to spir
;= spir Parse: the input is not valid IR: in function @bad: at `ret`, instruction 1 of %end: %lost does not dominate this use

target triple = "spir64-unknown-unknown"

define i32 @bad(i32 %x) {
  br label %end
dead:
  %lost = add i32 %x, 1
  br label %end
end:
  ret i32 %lost
}
