; LLVM 14 split this instruction from SSE 4.2.
; RUN: --from 11 --to 14,22
;= 14,22 converts
; LOOK: assembly
; HAS: crc32l

target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.x86.sse42.crc32.32.32(i32, i32)

define i32 @step(i32 %sum, i32 %word) "target-features"="+sse4.2" {
  %next = call i32 @llvm.x86.sse42.crc32.32.32(i32 %sum, i32 %word)
  ret i32 %next
}
