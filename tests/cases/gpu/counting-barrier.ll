; Before 22, only barrier 0 can combine predicates.
; RUN: --to 21,22
;= 21 Unsupported: in function @count: the intrinsic `llvm.nvvm.barrier.cta.red.popc.aligned.all` has no form in the dialect; the oldest dialect that has it is 22
;= 22 converts

target triple = "nvptx64-nvidia-cuda"

define i32 @count(i1 %mine) {
  %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 1, i1 %mine)
  ret i32 %count
}
