; The debug info that came between LLVM 6 and 22, with no two fields alike.
@counter = global i32 0, !dbg !30

define i32 @method(i32 %n, i32 %m) !dbg !40 {
  %slot = alloca i64, !DIAssignID !60
    #dbg_assign(i64 poison, !44, !DIExpression(), !60, ptr %slot, !DIExpression(DW_OP_plus_uconst, 1), !52)
    #dbg_declare(ptr %slot, !45, !DIExpression(), !52)
    #dbg_declare_value(i32 %m, !46, !DIExpression(), !52)
    #dbg_value(!DIArgList(i32 %n, i32 3, i32 %m), !43, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_arg, 2, DW_OP_mul, DW_OP_stack_value), !52)
    #dbg_value(i32 %twice, !43, !DIExpression(), !52)
  %twice = shl i32 %n, 1, !dbg !53
    #dbg_value(i32 %twice, !43, !DIExpression(DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !53)
    #dbg_value(!{}, !43, !DIExpression(), !52)
    #dbg_value(ptr @counter, !45, !DIExpression(), !52)
    #dbg_label(!47, !52)
  ret i32 %twice, !dbg !54
}

!llvm.dbg.cu = !{!1, !9}
!llvm.module.flags = !{!0}
!others = !{!19, !21, !23, !24, !25, !26}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !2, emissionKind: FullDebug, enums: !{!6}, retainedTypes: !{!10, !15}, globals: !{!30}, imports: !{!20}, nameTableKind: GNU, rangesBaseAddress: true, sysroot: "/root", sdk: "kit")
!2 = !DIFile(filename: "a.rs", directory: "/src", checksumkind: CSK_SHA256, checksum: "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f", source: "text")
!3 = !{!{!"tag", !"value"}}
!4 = !DIBasicType(name: "int", size: 32, dataSize: 17, encoding: DW_ATE_signed, num_extra_inhabitants: 5, flags: DIFlagBigEndian)
!6 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "sign", baseType: !4, size: 128, flags: DIFlagEnumClass, elements: !{!7, !8}, enumKind: DW_APPLE_ENUM_KIND_Closed)
!7 = !DIEnumerator(name: "most", value: 18446744073709551615, isUnsigned: true)
!8 = !DIEnumerator(name: "wide", value: -170141183460469231731687303715884105728)
!9 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, sourceLanguageVersion: 201112, file: !2, emissionKind: DebugDirectivesOnly, nameTableKind: None)
!10 = !DICompositeType(tag: DW_TAG_variant_part, name: "box", file: !2, size: 128, num_extra_inhabitants: 6, elements: !{!11}, templateParams: !{!13, !14}, discriminator: !11, annotations: !3, specification: !6)
!11 = !DIDerivedType(tag: DW_TAG_member, name: "bits", baseType: !4, size: 3, offset: !DIExpression(DW_OP_constu, 1))
!12 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !4, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 1234, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: true)
!13 = !DITemplateTypeParameter(name: "T", type: !4, defaulted: true)
!14 = !DITemplateValueParameter(name: "N", type: !4, defaulted: true, value: i32 41)
!15 = !DICompositeType(tag: DW_TAG_array_type, baseType: !12, elements: !{!16, !17, !18}, dataLocation: !DIExpression(DW_OP_push_object_address), associated: !DIExpression(DW_OP_constu, 2), allocated: !DIExpression(DW_OP_constu, 3), rank: 3, bitStride: i32 7)
!16 = !DISubrange(lowerBound: -2, upperBound: 9, stride: 4)
!17 = !DISubrange(count: !31, lowerBound: 1)
!18 = !DIGenericSubrange(count: 5, lowerBound: 6, stride: 8)
!19 = !DIStringType(name: "text", stringLength: !31, stringLengthExpression: !DIExpression(DW_OP_constu, 4), stringLocationExpression: !DIExpression(DW_OP_constu, 5), size: 24, align: 8, encoding: DW_ATE_ASCII)
!20 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !1, entity: !22, file: !2, line: 6, elements: !{!26})
!21 = !DICommonBlock(scope: !22, declaration: !31, name: "shared", file: !2, line: 7)
!22 = !DIModule(scope: null, name: "unit", configMacros: "-DX", includePath: "/include", apinotes: "notes", file: !2, line: 8, isDecl: true)
!23 = !DISubrangeType(name: "digit", scope: !22, file: !2, line: 9, size: 8, align: 16, baseType: !4, lowerBound: i64 1, upperBound: i64 10, stride: i64 2, bias: i64 3)
!24 = !DIFixedPointType(name: "money", size: 32, align: 8, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: 1234, denominator: 56789012345678901234567890)
!25 = !DIFixedPointType(name: "halves", size: 16, encoding: DW_ATE_unsigned_fixed, kind: Binary, factor: -4)
!26 = !DIImportedEntity(tag: DW_TAG_imported_declaration, name: "short", scope: !1, entity: !31)
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression())
!31 = distinct !DIGlobalVariable(name: "counter", scope: !1, file: !2, line: 11, type: !4, isLocal: true, isDefinition: true, templateParams: !{!13}, annotations: !3)
!40 = distinct !DISubprogram(name: "method", scope: !2, file: !2, line: 12, type: !41, flags: DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagPure | DISPFlagMainSubprogram, unit: !1, retainedNodes: !{!43, !47}, annotations: !3, targetFuncName: "target", keyInstructions: true)
!41 = !DISubroutineType(types: !{!4})
!43 = !DILocalVariable(name: "n", arg: 1, scope: !40, file: !2, line: 17, type: !4, annotations: !3)
!44 = !DILocalVariable(name: "slot", scope: !40, file: !2, line: 18, type: !4)
!45 = !DILocalVariable(name: "place", scope: !40, file: !2, line: 19, type: !4)
!46 = !DILocalVariable(name: "m", scope: !40, file: !2, line: 20, type: !4)
!47 = !DILabel(scope: !40, name: "again", file: !2, line: 21, column: 22, isArtificial: true, coroSuspendIdx: 0)
!52 = !DILocation(line: 23, column: 24, scope: !40)
!53 = !DILocation(line: 25, column: 26, scope: !40, isImplicitCode: true)
!54 = !DILocation(line: 27, column: 28, scope: !40, atomGroup: 29, atomRank: 2)
!60 = distinct !DIAssignID()
