; Every debug-info node of LLVM 5, with no two fields alike.
@counter = global i32 0, !dbg !30

define i32 @method(i32 %n) !dbg !40 {
  %slot = alloca i64
  call void @llvm.dbg.declare(metadata i64* %slot, metadata !44, metadata !50), !dbg !52
  call void @llvm.dbg.value(metadata i32 %n, i64 0, metadata !43, metadata !50), !dbg !52
  %twice = shl i32 %n, 1, !dbg !53
  call void @llvm.dbg.value(metadata i32 7, i64 0, metadata !44, metadata !51), !dbg !53
  %more = add i32 %twice, 1, !dbg !53
  %most = add i32 %more, 2, !dbg !54
  ret i32 %most, !dbg !55
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!others = !{!26, !27, !28}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, producer: "maker", isOptimized: true, flags: "-O2", runtimeVersion: 2, splitDebugFilename: "a.dwo", emissionKind: FullDebug, enums: !{!6}, retainedTypes: !{!10, !15}, globals: !{!30}, imports: !{!20}, macros: !{!23}, dwoId: 81985529216486895, splitDebugInlining: false, debugInfoForProfiling: true)
!2 = !DIFile(filename: "a.cc", directory: "/src", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f")
!3 = !DIFile(filename: "a.h", directory: "")
!4 = !DIBasicType(name: "int", size: 32, align: 16, encoding: DW_ATE_signed)
!5 = !DINamespace(name: "space", scope: !22, exportSymbols: true)
!6 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "sign", scope: !5, file: !3, line: 3, baseType: !4, size: 32, elements: !{!7, !8})
!7 = !DIEnumerator(name: "least", value: -9223372036854775808)
!8 = !DIEnumerator(name: "some", value: 41)
!10 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "box", scope: !5, file: !3, line: 4, size: 128, align: 64, offset: 8, flags: DIFlagPublic, elements: !{!11, !41}, runtimeLang: DW_LANG_ObjC, vtableHolder: !10, templateParams: !{!13, !14}, identifier: "_ZTS3box")
!11 = !DIDerivedType(tag: DW_TAG_member, name: "bits", scope: !10, file: !3, line: 5, baseType: !4, size: 3, align: 8, offset: 66, flags: DIFlagBitField, extraData: i64 64)
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64, dwarfAddressSpace: 0)
!13 = !DITemplateTypeParameter(name: "T", type: !4)
!14 = !DITemplateValueParameter(name: "N", type: !6, value: i32 41)
!15 = !DICompositeType(tag: DW_TAG_array_type, baseType: !12, size: 640, elements: !{!16, !17})
!16 = !DISubrange(count: 10, lowerBound: -2)
!17 = !DISubrange(count: -1, lowerBound: 1)
!18 = !DISubroutineType(flags: DIFlagLValueReference, cc: DW_CC_LLVM_vectorcall, types: !{!4, null})
!20 = !DIImportedEntity(tag: DW_TAG_imported_declaration, name: "alias", scope: !1, entity: !5, file: !3, line: 6)
!22 = !DIModule(scope: null, name: "unit", configMacros: "-DX", includePath: "/include")
!23 = !DIMacroFile(line: 7, file: !3, nodes: !{!24})
!24 = !DIMacro(type: DW_MACINFO_define, line: 8, name: "X", value: "1")
!26 = !DIObjCProperty(name: "size", file: !3, line: 9, setter: "same", getter: "same", attributes: 12, type: !4)
!27 = !GenericDINode(tag: DW_TAG_entry_point, header: "head", operands: {!4, null})
!28 = !DIBasicType(tag: DW_TAG_unspecified_type, name: "nothing")
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression(DW_OP_plus_uconst, 4))
!31 = distinct !DIGlobalVariable(name: "counter", linkageName: "_counter", scope: !5, file: !2, line: 11, type: !4, isLocal: false, isDefinition: true, declaration: !11, align: 256)
!40 = distinct !DISubprogram(name: "method", linkageName: "_method", scope: !10, file: !2, line: 12, type: !18, isLocal: true, isDefinition: true, scopeLine: 13, flags: DIFlagPrototyped | DIFlagMainSubprogram, isOptimized: true, unit: !1, templateParams: !{!13}, declaration: !41, variables: !{!43}, thrownTypes: !{!6})
!41 = !DISubprogram(name: "method", scope: !10, file: !3, line: 14, type: !18, isLocal: false, isDefinition: false, scopeLine: 15, containingType: !10, virtuality: DW_VIRTUALITY_pure_virtual, virtualIndex: 2, thisAdjustment: -8, isOptimized: false)
!42 = distinct !DISubprogram(name: "inlined", scope: !2, file: !2, line: 16, type: !18, isLocal: false, isDefinition: true, isOptimized: false, unit: !1)
!43 = !DILocalVariable(name: "n", arg: 1, scope: !40, file: !2, line: 17, type: !4, flags: DIFlagArtificial)
!44 = !DILocalVariable(name: "slot", scope: !45, file: !2, line: 18, type: !12, align: 128)
!45 = distinct !DILexicalBlock(scope: !40, file: !2, line: 19, column: 20)
!46 = !DILexicalBlockFile(scope: !45, file: !3, discriminator: 21)
!50 = !DIExpression()
!51 = !DIExpression(DW_OP_LLVM_fragment, 32, 32)
!52 = !DILocation(line: 22, column: 23, scope: !40)
!53 = !DILocation(line: 4294967295, column: 65535, scope: !46)
!54 = !DILocation(line: 24, column: 25, scope: !42, inlinedAt: !56)
!55 = !DILocation(line: 0, scope: !40)
!56 = distinct !DILocation(line: 26, column: 27, scope: !45)
