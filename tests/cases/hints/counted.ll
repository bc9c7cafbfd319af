; Hints are dropped and counted, what has an older spelling gets it, and no llc warns.
; RUN: --to 7
;= 7 converts
;= 7 loses attribute `noundef` (2)
;= 7 loses hardening: attribute `probe-stack` (1)
;= 7 loses attribute `range` (1)
;= 7 loses attribute `target-cpu` (1)
;= 7 loses flag `disjoint` (1)
;= 7 loses flag `nneg` (1)
;= 7 loses flag `nuw` (1)
;= 7 loses flag `samesign` (1)
;= 7 loses metadata `noundef` (1)
;= 7 loses operand bundles of `llvm.assume` (1)
;= 7 loses part of the attribute `target-features` (1)
;= 7 loses the origin of branch weights (1)
; HAS: nocapture %p
; HAS: argmemonly readonly uwtable
; HAS: getelementptr inbounds
; HAS: ret i64 undef
; HAS: !mine
; HAS: "no-frame-pointer-elim"="true"
; HAS: "null-pointer-is-valid"="true"
; HAS: "target-cpu"="haswell" "target-features"="[..]-pclmul,[..]+avx2"
; HAS: i32 7, !"PIC Level"
; HAS: !{!"branch_weights", i32 9, i32 1}
; RUN: --to 7..13,14,15,16,17,18,19,20,21,22
;= 7..22 converts
;= 7..10 loses attribute `noundef` (2)
;= 7..10 loses hardening: attribute `probe-stack` (1)
;= 7..18 loses attribute `range` (1)
;= 7..11 loses attribute `target-cpu` (1)
;= 7..17 loses flag `disjoint` (1)
;= 7..17 loses flag `nneg` (1)
;= 7..18 loses flag `nuw` (1)
;= 7..19 loses flag `samesign` (1)
;= 7..11 loses metadata `noundef` (1)
;= 7..11 loses operand bundles of `llvm.assume` (1)
;= 7..13 loses part of the attribute `target-features` (1)
;= 7..18 loses the origin of branch weights (1)
; COMPILES: -O2
; RUN: --to 19,22 --deny-loss
;= 19 Loss: the dialect would lose: flag `samesign` (1)
;= 22 converts

target triple = "x86_64-unknown-linux-gnu"

define noundef i64 @hinted(ptr noundef captures(none) %p, i32 range(i32 0, 9) %n) #0 {
  %field = getelementptr inbounds nuw i8, ptr %p, i64 4
  %loaded = load i32, ptr %field, !noundef !{}, !mine !{}
  %joined = or disjoint i32 %loaded, %n
  %small = icmp samesign ult i32 %joined, 9
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8) ]
  br i1 %small, label %yes, label %no, !prof !{!"branch_weights", !"expected", i32 9, i32 1}
yes:
  %wide = zext nneg i32 %joined to i64
  ret i64 %wide
no:
  ret i64 poison
}

attributes #0 = { memory(argmem: read) uwtable(sync) null_pointer_is_valid "frame-pointer"="all"
"target-cpu"="x86-64-v3" "target-features"="+avx2,+cx8,+crc32" "probe-stack"="inline-asm" }
!llvm.module.flags = !{!0}
!0 = !{i32 8, !"PIC Level", i32 2}
