; The first back end has no computed jumps, and no atomics or thread-local variables without threads.
; RUN: --to 8
;= 8 converts
; LOOK: assembly
; HAS: i32.store

target triple = "wasm32-unknown-unknown"

@count = thread_local global i32 0
@labels = constant [2 x ptr] [ptr blockaddress(@step, %one), ptr blockaddress(@step, %other)]

define i32 @step(ptr %label) {
  indirectbr ptr %label, [label %one, label %other, label %other]
one:
  %old = atomicrmw add ptr @count, i32 1 seq_cst
  ret i32 %old
other:
  fence seq_cst
  %pair = cmpxchg ptr @count, i32 0, i32 1 seq_cst seq_cst
  %seen = extractvalue { i32, i1 } %pair, 0
  ret i32 %seen
}
