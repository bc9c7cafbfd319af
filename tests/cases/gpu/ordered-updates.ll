; `llc` for NVPTX ignores the ordering of `cmpxchg` before 22, and that of `atomicrmw` before 23.
; RUN: --from 23 --to 5..21
;= 5..21 converts
;= 5..21 warns: this release makes an operation atomic within one GPU, not within the system
; LOOK: assembly -mcpu=sm_60
; THEN: membar.sys
; THEN: atom.add
; THEN: membar.sys
; THEN: atom.or
; THEN: atom.cas
; THEN: membar.gl
; COUNT: 3 membar
; RUN: --from 23 --to 22
;= 22 converts
;= 22 warns: this release makes an operation atomic within one GPU, not within the system
; COUNT: 2 call void @llvm.nvvm.membar.sys
; HAS: cmpxchg [..] acquire acquire
; RUN: --from 23 --to 23
;= 23 converts
; LACKS: membar

target triple = "nvptx64-nvidia-cuda"

define i32 @f(ptr %counter) {
  %first = atomicrmw add ptr %counter, i32 1 seq_cst
  %second = atomicrmw or ptr %counter, i32 %first syncscope("device") monotonic
  %pair = cmpxchg ptr %counter, i32 %second, i32 2 syncscope("device") acquire acquire
  %found = extractvalue { i32, i1 } %pair, 0
  ret i32 %found
}
