; LLVM 22 orders an update that it makes a loop of, and no other. Before 15 `nand` is not selected.
; RUN: --to 5..21
;= 5..21 converts
; LOOK: assembly -mcpu=sm_60
; THEN: atom.add
; THEN: membar.gl
; THEN: atom.cas
; COUNT: 1 membar

target triple = "nvptx64-nvidia-cuda"

define i32 @f(ptr %counter) {
  %first = atomicrmw add ptr %counter, i32 1 seq_cst
  %second = atomicrmw nand ptr %counter, i32 %first syncscope("device") release
  ret i32 %second
}
