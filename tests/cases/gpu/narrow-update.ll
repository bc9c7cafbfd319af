; Before 15, `llc` for NVPTX selects no atomic update of a byte.
; RUN: --to 14..22
;= 14 Unsupported: in function @f: an atomic update of fewer than 32 bits on NVPTX has no form in the dialect; the oldest dialect that has it is 15
;= 15..22 converts
; LOOK: assembly -mcpu=sm_60
; HAS: atom.

target triple = "nvptx64-nvidia-cuda"

define i8 @f(ptr %counter) {
  %old = atomicrmw add ptr %counter, i8 1 syncscope("device") monotonic
  ret i8 %old
}
