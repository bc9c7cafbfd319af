; A value from an unreachable block reaches no use.
; RUN: --unverified --to spir

target triple = "spir64-unknown-unknown"

define i32 @bad(i32 %x) {
  br label %end
dead:
  %lost = add i32 %x, 1
  br label %end
end:
  ret i32 %lost
}
