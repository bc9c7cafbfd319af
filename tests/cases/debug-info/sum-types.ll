; An enum as rustc describes it, and a union without a file as Zig does. An old verifier would
; discard them, or an old llc crash.
; RUN: --to 5..13,14,15,16,17,18,19,20,21,22
;= 5..22 converts
;= 5,6 loses debug-info: debug info field `discriminator` (1)
;= 5..17 loses debug-info: debug info field `source` (1)
;= 5..7 loses debug-info: debug info field `tag` (1)
; LOOK: object
; HAS: Either
; HAS: Left
; HAS: which
; HAS: Bare

target triple = "x86_64-unknown-linux-gnu"
@either = global i64 0, !dbg !3
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !2, emissionKind: FullDebug, globals: !{!3})
!2 = !DIFile(filename: "either.rs", directory: "", source: "static either")
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "either", scope: !1, file: !2, type: !5, isDefinition: true)
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "Either", file: !12, size: 64, elements: !{!6})
!6 = !DICompositeType(tag: DW_TAG_variant_part, scope: !5, size: 64, elements: !{!7}, discriminator: !8)
!7 = !DIDerivedType(tag: DW_TAG_member, name: "Left", scope: !6, baseType: !9, size: 32, offset: 32, extraData: i32 1)
!8 = !DIDerivedType(tag: DW_TAG_member, name: "which", scope: !5, baseType: !11, size: 32)
!9 = !DICompositeType(tag: DW_TAG_union_type, name: "Bare", size: 32, elements: !{!10})
!10 = !DIDerivedType(tag: DW_TAG_member, name: "bits", scope: !9, baseType: !11, size: 32)
!11 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!12 = !DIFile(filename: "library.rs", directory: "")
