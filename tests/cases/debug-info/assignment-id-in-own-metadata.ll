; The user's own metadata may refer to a kind of node that the dialect lacks.
; RUN: --to 11,14
;= 11,14 converts
; HAS: distinct !{}
; LACKS: DIAssignID

define void @f() {
  ret void, !own !0
}

!llvm.module.flags = !{!2}

!0 = !{!1}
!1 = distinct !DIAssignID()
!2 = !{i32 2, !"Debug Info Version", i32 3}
