; What -pg asks for, in a function with debug info that ends with a guaranteed tail call.
; RUN: --to 5,14,18,19
;= 5,14,18,19 converts
; LOOK: assembly
; COUNT: 1 call[..]mcount
; COUNT: 1 call[..]__cyg_profile_func_exit

target triple = "x86_64-unknown-linux-gnu"

declare void @next()

define void @work() "instrument-function-entry-inlined"="mcount" "instrument-function-exit-inlined"="__cyg_profile_func_exit" !dbg !3 {
  musttail call void @next()
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "work.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "work", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
