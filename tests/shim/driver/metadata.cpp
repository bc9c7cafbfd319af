#include "driver.h"

#include <llvm-c/ExecutionEngine.h>

static Value asValue(Node node) { return LLVMMetadataAsValue(context, node); }

CASE(metadataKinds) {
  const char *const own[] = {
#define LLVM_FIXED_MD_KIND(kind, name, number) name,
#include <llvm/IR/FixedMetadataKinds.def>
  };
  unsigned first = LLVMGetMDKindIDInContext(context, TEXT("first"));
  for (const char *name : own)
    show(name, describe(LLVMGetMDKindIDInContext(context, name, strlen(name))));
  unsigned second = LLVMGetMDKindIDInContext(context, TEXT("second"));
  SHOW(first), SHOW(second), SHOW(LLVMGetMDKindID(TEXT("global")));

  Value function = define("f", none), exit = LLVMBuildRetVoid(builder);
  Node node = LLVMMDNodeInContext2(context, nullptr, 0);
  LLVMSetMetadata(exit, second, asValue(node));
  SHOW(LLVMGetMetadata(exit, first) != nullptr), SHOW(LLVMGetMetadata(exit, second) != nullptr);
  LLVMGlobalSetMetadata(function, first, node), LLVMGlobalSetMetadata(function, second, node);
  LLVMGlobalEraseMetadata(function, second);
#if GUEST >= 22
  LLVMGlobalAddMetadata(function, first, node);
#endif
  size_t count;
  auto *entries = LLVMGlobalCopyAllMetadata(function, &count);
  SHOW(count), SHOW(LLVMValueMetadataEntriesGetKind(entries, 0));
  SHOW(contains(printed(), "ret void, !second")), SHOW(contains(printed(), "() !first"));
}

struct DebugInfo {
  LLVMDIBuilderRef di = LLVMCreateDIBuilder(module);
  Node file = LLVMDIBuilderCreateFile(di, TEXT("a.c"), TEXT("/src"));
  Node unit, number = LLVMDIBuilderCreateBasicType(di, TEXT("int"), 32, 5, LLVMDIFlagZero);
  Node signature = LLVMDIBuilderCreateSubroutineType(di, file, nullptr, 0, LLVMDIFlagZero);
  Node expression = LLVMDIBuilderCreateExpression(di, nullptr, 0);

  explicit DebugInfo(unsigned language = LLVMDWARFSourceLanguageC) {
    unit = LLVMDIBuilderCreateCompileUnit(
        di, LLVMDWARFSourceLanguage(language), file, TEXT("driver"), false, TEXT(""), 0, TEXT(""),
        LLVMDWARFEmissionFull, 0, false, false, TEXT(""), TEXT(""));
    LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorWarning, TEXT("Debug Info Version"),
                      LLVMValueAsMetadata(integer(i32, 3)));
  }

  Node subprogram(Value function) {
    Node scope = LLVMDIBuilderCreateFunction(di, file, TEXT("f"), TEXT("f"), file, 1, signature,
                                             false, true, 1, LLVMDIFlagZero, false);
    LLVMSetSubprogram(function, scope);
    return scope;
  }

  Node variable(Node scope, const string &name) {
    return LLVMDIBuilderCreateAutoVariable(di, scope, name.data(), name.size(), file, 2, number,
                                           false, LLVMDIFlagZero, 0);
  }
};

static string textOf(Node node) { return LLVMPrintValueToString(asValue(node)); }

CASE(languages) {
  auto machine = machineFor("x86_64-unknown-linux-gnu");
  LLVMSetTargetMachineAsmVerbosity(machine, true);
  for (unsigned language = 0; language <= LLVMDWARFSourceLanguageBORLAND_Delphi; ++language) {
    module = LLVMModuleCreateWithNameInContext("", context);
    DebugInfo info(language);
    Node scope = info.subprogram(define("f", none));
    LLVMInstructionSetDebugLoc(LLVMBuildRetVoid(builder),
                               LLVMDIBuilderCreateDebugLocation(context, 1, 1, scope, nullptr));
    LLVMDIBuilderFinalize(info.di);
    string code = assembly(machine);
    SHOW(std::stoi(code.substr(code.rfind(".short", code.rfind("DW_AT_language")) + 6, 9)));
  }
}

CASE(unfinishedDebugInfo) {
  DebugInfo info;
#if GUEST < 23
  info.signature = nullptr;
#endif
  Value function = define("main", i64, {i64});
  Node scope = info.subprogram(function),
       at = LLVMDIBuilderCreateDebugLocation(context, 1, 1, scope, nullptr);
  Value exit = LLVMBuildRet(builder, LLVMGetParam(function, 0));
#if GUEST < 19
  LLVMDIBuilderInsertDeclareBefore(info.di, real(f64, 1), info.variable(scope, "x"),
                                   info.expression, at, exit);
#endif
#if GUEST >= 17
  SHOW(LLVMVerifyFunction(function, LLVMPrintMessageAction)), SHOW(isValid());
#endif
  LLVMDIBuilderFinalize(info.di);
  SHOW(isValid());
  LLVMExecutionEngineRef interpreter;
  char *error;
  LLVMLinkInInterpreter();
  SHOW(LLVMCreateInterpreterForModule(&interpreter, module, &error));
  auto argument = LLVMCreateGenericValueOfInt(i64, 9, false);
  SHOW(LLVMGenericValueToInt(LLVMRunFunction(interpreter, function, 1, &argument), false));
}

CASE(operandsOfDebugTypes) {
  DebugInfo info;
  Node member = LLVMDIBuilderCreateMemberType(info.di, info.file, TEXT("field"), info.file, 1, 32,
                                              32, 64, LLVMDIFlagZero, info.number);
  Node record =
      LLVMDIBuilderCreateStructType(info.di, info.file, TEXT("record"), info.file, 1, 128, 32,
                                    LLVMDIFlagZero, nullptr, &member, 1, 0, nullptr, TEXT("id"));
  for (Node node : {info.number, member, record, info.signature}) {
    Values operands(LLVMGetMDNodeNumOperands(asValue(node)));
    LLVMGetMDNodeOperands(asValue(node), operands.data());
    SHOW(node), SHOW(LLVMGetNumOperands(asValue(node)));
    for (unsigned index = 0; index < operands.size(); ++index) {
      Value operand = operands[index];
      SHOW(operand == LLVMGetOperand(asValue(node), index));
      SHOW(operand ? describe(LLVMValueAsMetadata(operand)) : "null");
    }
  }
#if GUEST >= 17
  SHOW(LLVMGetDINodeTag(member));
  LLVMReplaceMDNodeOperandWith(asValue(member), 2,
                               LLVMMDStringInContext2(context, TEXT("renamed")));
  LLVMReplaceMDNodeOperandWith(asValue(member), GUEST < 21 ? 3 : 5, nullptr);
  SHOW(contains(textOf(member), "renamed")), SHOW(contains(textOf(member), "baseType: null"));
  SHOW(LLVMIsAValueAsMetadata(asValue(member)) != nullptr);
  SHOW(LLVMIsAValueAsMetadata(asValue(LLVMValueAsMetadata(integer(i8, 1)))) != nullptr);
#endif
}

CASE(laterDebugTypes) {
  DebugInfo info;
  auto di = info.di;
#if GUEST < 20
  SHOW(LLVMDITypeGetFlags(LLVMDIBuilderCreateObjectPointerType(di, info.number)));
#else
  for (bool isImplicit : {false, true})
    SHOW(LLVMDITypeGetFlags(LLVMDIBuilderCreateObjectPointerType(di, info.number, isImplicit)));
#endif
#if GUEST >= 21
  uint64_t words[] = {5, 1};
  SHOW(contains(
      textOf(LLVMDIBuilderCreateEnumeratorOfArbitraryPrecision(di, TEXT("big"), 128, words, true)),
      "value: 18446744073709551621"));
  SHOW(LLVMGetDINodeTag(
      LLVMDIBuilderCreateSetType(di, info.file, TEXT("set"), info.file, 1, 8, 8, info.number)));
  size_t length;
  SHOW(LLVMDITypeGetName(LLVMDIBuilderCreateSubrangeType(di, info.file, TEXT("digit"), 1, info.file,
                                                         32, 32, LLVMDIFlagZero, info.number,
                                                         nullptr, nullptr, nullptr, nullptr),
                         &length));
  Node range = LLVMDIBuilderGetOrCreateSubrange(di, 0, 4);
  Node array = LLVMDIBuilderCreateDynamicArrayType(di, info.file, TEXT("array"), 1, info.file, 128,
                                                   32, info.number, &range, 1, info.expression,
                                                   nullptr, nullptr, nullptr, nullptr);
  SHOW(LLVMGetDINodeTag(array)), SHOW(contains(textOf(array), "dataLocation: !DIExpression()"));
  Node record =
      LLVMDIBuilderCreateStructType(di, info.file, TEXT("record"), info.file, 1, 8, 8,
                                    LLVMDIFlagZero, nullptr, nullptr, 0, 0, nullptr, TEXT(""));
  LLVMReplaceArrays(di, &record, &array, 1);
  SHOW(LLVMGetMDNodeNumOperands(LLVMGetOperand(asValue(record), 6)));
  Node scope = info.subprogram(define("f", none));
  Node other = LLVMDIBuilderCreateSubroutineType(di, info.file, &info.number, 1, LLVMDIFlagZero);
  LLVMDISubprogramReplaceType(scope, other);
  SHOW(LLVMGetOperand(asValue(scope), 4) == asValue(other));
#endif
#if GUEST >= 22
  string file = textOf(LLVMDIBuilderCreateFileWithChecksum(di, TEXT("b.c"), TEXT("/"), CSK_MD5,
                                                           TEXT("0123456789abcdef0123456789abcdef"),
                                                           TEXT("int b;")));
  SHOW(file.substr(file.find("!DIFile")));
  Value global = LLVMAddGlobal(module, i32, "g");
  LLVMGlobalAddDebugInfo(global, LLVMDIBuilderCreateGlobalVariableExpression(
                                     di, info.unit, TEXT("g"), TEXT("g"), info.file, 1, info.number,
                                     false, info.expression, nullptr, 0));
  SHOW(contains(printed(), "global i32, !dbg"));
#endif
}

static unsigned countInstructions() {
  unsigned count = 0;
  while (instructionAt("f", count))
    ++count;
  return count;
}

CASE(variablesReachTheObjectFile) {
  DebugInfo info;
  auto di = info.di;
  Value function = define("f", i32, {i32}), argument = LLVMGetParam(function, 0);
  auto block = LLVMGetInsertBlock(builder);
  Node scope = info.subprogram(function), empty = info.expression;
  Node at = LLVMDIBuilderCreateDebugLocation(context, 2, 3, scope, nullptr);
  LLVMSetCurrentDebugLocation2(builder, at);
  Value slot = LLVMBuildAlloca(builder, i32, ""), other = LLVMBuildAlloca(builder, i32, "");
  Value store = LLVMBuildStore(builder, argument, slot);
  LLVMSetVolatile(store, true), LLVMSetVolatile(LLVMBuildStore(builder, argument, other), true);
  auto named = [&](const char *name) { return info.variable(scope, name); };
#if GUEST < 19
  SHOW(LLVMDIBuilderInsertDeclareBefore(di, slot, named("alpha"), empty, at, store));
  SHOW(LLVMDIBuilderInsertDbgValueBefore(di, argument, named("beta"), empty, at, store));
  SHOW(LLVMDIBuilderInsertDeclareAtEnd(di, other, named("gamma"), empty, at, block));
  SHOW(LLVMDIBuilderInsertDbgValueAtEnd(di, argument, named("delta"), empty, at, block));
  Type node = LLVMMetadataTypeInContext(context);
  Value byHand = LLVMGetNamedFunction(module, "llvm.dbg.value");
  if (!byHand)
    byHand = LLVMAddFunction(module, "llvm.dbg.value", functionType(none, {node, node, node}));
  SHOW(call(byHand,
            {asValue(LLVMValueAsMetadata(argument)), asValue(named("epsilon")), asValue(empty)}));
#else
  auto first = LLVMDIBuilderInsertDeclareRecordBefore(di, slot, named("alpha"), empty, at, store);
  auto second =
      LLVMDIBuilderInsertDbgValueRecordBefore(di, argument, named("beta"), empty, at, store);
  LLVMDIBuilderInsertDeclareRecordAtEnd(di, other, named("gamma"), empty, at, block);
  LLVMDIBuilderInsertDbgValueRecordAtEnd(di, argument, named("delta"), empty, at, block);
  SHOW(LLVMGetLastInstruction(block)), SHOW(LLVMGetPreviousInstruction(store));
  SHOW(string(LLVMPrintDbgRecordToString(second)).substr(0, 20));
  SHOW(first != second), SHOW(LLVMIsNewDbgInfoFormat(module));
#endif
  Value exit = LLVMBuildRet(builder, LLVMBuildMul(builder, argument, argument, ""));
#if GUEST >= 20
  SHOW(LLVMGetFirstDbgRecord(store) == first), SHOW(LLVMGetLastDbgRecord(store) == second);
  SHOW(LLVMGetNextDbgRecord(first) == second), SHOW(LLVMGetNextDbgRecord(second) == nullptr);
  SHOW(LLVMGetPreviousDbgRecord(second) == first), SHOW(LLVMGetPreviousDbgRecord(first) == nullptr);
  Node label = LLVMDIBuilderCreateLabel(di, scope, TEXT("zeta"), info.file, 4, true);
  auto marked = LLVMDIBuilderInsertLabelBefore(di, label, at, exit);
  SHOW(label), SHOW(LLVMGetLastDbgRecord(exit) == marked);
  auto unreached = addBlock(function);
  LLVMDIBuilderInsertLabelAtEnd(di, label, at, unreached);
  LLVMPositionBuilderAtEnd(builder, unreached);
  SHOW(LLVMGetFirstDbgRecord(LLVMBuildUnreachable(builder)) != nullptr);
#endif
#if GUEST >= 22
  SHOW(LLVMGetFirstDbgRecord(slot) == nullptr), SHOW(LLVMGetLastDbgRecord(slot) == nullptr);
  SHOW(LLVMDbgRecordGetKind(first)), SHOW(LLVMDbgRecordGetKind(second));
  SHOW(LLVMDbgRecordGetKind(marked)), SHOW(LLVMDbgRecordGetDebugLoc(first) == at);
  SHOW(LLVMDbgVariableRecordGetValue(second, 0)), SHOW(LLVMDbgVariableRecordGetVariable(first));
  SHOW(LLVMDbgVariableRecordGetExpression(first) == empty);
#endif
#if GUEST >= 19
  LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, store);
  LLVMBuildAdd(builder, argument, argument, "early");
  LLVMPositionBuilderBeforeDbgRecords(builder, block, store);
  LLVMBuildAdd(builder, argument, argument, "soon");
  LLVMPositionBuilderBefore(builder, store);
  LLVMBuildAdd(builder, argument, argument, "late");
  string text = printed();
  size_t record = std::min(text.find("#dbg_declare"), text.find("@llvm.dbg.declare"));
  SHOW(text.find("%early") < record), SHOW(text.find("%soon") < record),
      SHOW(text.find("%late") < record);
#endif
  LLVMDIBuilderFinalize(di);
  SHOW(exit), SHOW(countInstructions()), SHOW(isValid());
  string code = assembly(machineFor("x86_64-unknown-linux-gnu"));
  for (const char *name : {"alpha", "beta", "gamma", "delta", "epsilon", "zeta"})
    show(name, describe(contains(code, name)));
#if GUEST >= 19
  LLVMSetIsNewDbgInfoFormat(module, GUEST >= 21);
  SHOW(LLVMIsNewDbgInfoFormat(module));
#endif
}
