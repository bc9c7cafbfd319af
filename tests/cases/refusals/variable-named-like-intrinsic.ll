; A variable is not taken for a debug intrinsic. The assembler would refuse the name.
; RUN: --rename llvm_dbg_value=llvm.dbg.value --to 14
;= 14 Verify: the module's own @llvm.dbg.value is not the intrinsic of that name
; RUN: --rename llvm_dbg_value=llvm.dbg.value --to 14 --emit ll
;= 14 Verify: the module's own @llvm.dbg.value is not the intrinsic of that name

@llvm_dbg_value = external global i8

define void @f(i32 %n) !dbg !3 {
  #dbg_value(i32 %n, !4, !DIExpression(), !DILocation(line: 1, scope: !3))
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", type: !5, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "n", scope: !3)
!5 = !DISubroutineType(types: !{null})
