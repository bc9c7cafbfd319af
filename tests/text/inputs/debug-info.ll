; The kinds and fields of debug info that C and C++ programs seldom have.
@g = global i32 0, !dbg !20

define void @f(i32 %x, ptr %p) !dbg !30 {
  %slot = alloca i32, align 4, !DIAssignID !40
    #dbg_assign(i32 %x, !32, !DIExpression(), !40, ptr %slot, !DIExpression(), !41)
    #dbg_value(!DIArgList(i32 %x, i32 1), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !41)
    #dbg_value(!{}, !32, !DIExpression(DW_OP_bregx, 6, 6, DW_OP_deref), !41)
    #dbg_declare(ptr %p, !34, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !41)
    #dbg_label(!33, !41)
  ret void, !dbg !42
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!others = !{!50, !51, !52, !53, !54, !55, !56, !57, !58, !59, !60, !61, !62, !63}

!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, sourceLanguageVersion: 201112, file: !2, producer: "p", isOptimized: true, flags: "-x", runtimeVersion: 2, splitDebugFilename: "d", emissionKind: FullDebug, enums: !{!6}, globals: !{!20}, imports: !{!10}, macros: !{!12}, dwoId: 18446744073709551615, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: GNU, rangesBaseAddress: true, sysroot: "/", sdk: "s")
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a(", directory: "", checksumkind: CSK_SHA1, checksum: "0123456789012345678901234567890123456789", source: "int g;\0A")
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed, flags: DIFlagBigEndian)
!6 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", file: !2, baseType: !3, size: 32, flags: DIFlagEnumClass | DIFlagPublic, elements: !{!7, !8, !9}, enumKind: DW_APPLE_ENUM_KIND_Closed)
!7 = !DIEnumerator(name: "low", value: -9223372036854775808)
!8 = !DIEnumerator(name: "high", value: 18446744073709551615, isUnsigned: true)
!9 = !DIEnumerator(name: "huge", value: 340282366920938463463374607431768211455, isUnsigned: true)
!10 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !11, file: !2, line: 1)
!11 = !DIModule(scope: null, name: "m", configMacros: "-DM", includePath: "i", apinotes: "n", file: !2, line: 2, isDecl: true)
!12 = !DIMacroFile(line: 1, file: !2, nodes: !{!13})
!13 = !DIMacro(type: DW_MACINFO_define, line: 2, name: "M", value: "1")
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "g", scope: !0, file: !2, line: 1, type: !3, isLocal: false, isDefinition: true, align: 64)
!30 = distinct !DISubprogram(name: "f", scope: !2, file: !2, line: 3, type: !31, scopeLine: 4, virtualIndex: 2, thisAdjustment: -8, flags: DIFlagPrototyped | DIFlagNoReturn, spFlags: DISPFlagDefinition | DISPFlagPureVirtual | DISPFlagMainSubprogram, unit: !0, retainedNodes: !{!32, !33}, targetFuncName: "t", keyInstructions: true)
!31 = !DISubroutineType(cc: DW_CC_LLVM_Swift, types: !{null, !3})
!32 = !DILocalVariable(name: "x", arg: 1, scope: !30, file: !2, line: 3, type: !3, flags: DIFlagArtificial)
!33 = !DILabel(scope: !30, name: "l", file: !2, line: 5, column: 1, isArtificial: true, coroSuspendIdx: 0)
!34 = !DILocalVariable(name: "y", scope: !30, type: !3)
!40 = distinct !DIAssignID()
!41 = !DILocation(line: 0, scope: !30)
!42 = !DILocation(line: 6, column: 2, scope: !43, isImplicitCode: true, atomGroup: 1, atomRank: 2)
!43 = !DILexicalBlockFile(scope: !30, file: !2, discriminator: 0)
!50 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!3, null})
!51 = !DISubrange(count: !32, lowerBound: 0, stride: -4)
!52 = !DIGenericSubrange(count: !32, lowerBound: !DIExpression(DW_OP_push_object_address), stride: 4)
!53 = !DIStringType(name: "s", stringLength: !32, size: 8, encoding: DW_ATE_ASCII)
!54 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64, dwarfAddressSpace: 0)
!55 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !54, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 1234, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: true)
!56 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: !32, elements: !{!51}, dataLocation: !32, rank: 2, bitStride: i32 8)
!57 = !DICommonBlock(scope: !30, declaration: null, name: "c", file: !2, line: 1)
!58 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "T", defaulted: true, value: !"v")
!59 = !DIObjCProperty(name: "o", file: !2, line: 1, setter: "set", getter: "get", attributes: 7, type: !3)
!60 = !DIFixedPointType(name: "q", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: 1, denominator: 30)
!61 = !DISubrangeType(name: "r", size: 32, baseType: !3, lowerBound: i64 -7, upperBound: i64 23)
!62 = !DINamespace(scope: null, exportSymbols: true)
!63 = !DIBasicType(tag: DW_TAG_unspecified_type, name: "nothing")
