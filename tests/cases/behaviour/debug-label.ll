; LLVM 7 reads labels, and crashes on one in a block that it merges away.
; RUN: --to 7,8
;= 7,8 converts
;= 7 loses debug-info: debug labels (1)
; COMPILES: -O1
; COMPILES: -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i1 %failed) {
  br i1 %failed, label %out, label %done
out:
    #dbg_label(!4, !6)
  ret i32 0
done:
  ret i32 0
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = !DILabel(scope: !5, name: "out", file: !1, line: 3)
!5 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 3, scope: !5)
