#include "driver.h"

static void showOperands(Value user) {
  SHOW(user), SHOW(LLVMGetNumOperands(user));
  for (int index = 0; index < LLVMGetNumOperands(user); ++index)
    SHOW(LLVMGetOperand(user, index));
}

CASE(branchesAndSwitches) {
  parse("define i64 @main(i64 %x) {\n"
        "entry: switch i64 %x, label %other [i64 3, label %three  i64 5, label %five]\n"
        "three: br i1 true, label %five, label %other\n"
        "five: br label %end\n"
        "other: ret i64 0\n"
        "end: ret i64 55 }");
  Value choice = instructionAt("main", 0), branch = instructionAt("main", 1);
  for (unsigned index = 0; index < 3; ++index)
    showOperands(instructionAt("main", index));
  SHOW(LLVMGetUsedValue(LLVMGetOperandUse(choice, 3)));
  SHOW(LLVMGetUsedValue(LLVMGetOperandUse(branch, 1)));
#if GUEST < 22
  LLVMSetOperand(choice, 4, integer(i64, 6));
#else
  LLVMSetSwitchCaseValue(choice, 2, integer(i64, 6));
  SHOW(LLVMGetSwitchCaseValue(choice, 1));
#endif
  LLVMSetOperand(branch, 1, LLVMGetOperand(branch, 2));
  SHOW(run(3)), SHOW(run(5)), SHOW(run(6));
  SHOW(LLVMIsABranchInst(branch));
#if GUEST >= 23
  for (Value value : {choice, branch, instructionAt("main", 2)})
    SHOW(LLVMIsACondBrInst(value)), SHOW(LLVMIsAUncondBrInst(value));
#endif
  auto block = LLVMGetInstructionParent(branch);
  SHOW(LLVMGetLastInstruction(block)), SHOW(LLVMGetPreviousInstruction(branch));
  SHOW(LLVMGetValueName(LLVMGetNamedFunction(module, "main")));
}

#if GUEST >= 17
CASE(flags) {
  Value function = define("f", none, {i32, f32}), n = LLVMGetParam(function, 0);
  Value sum = LLVMBuildAdd(builder, n, n, ""), quotient = LLVMBuildSDiv(builder, n, n, "");
  LLVMSetNUW(sum, true), LLVMSetExact(quotient, true);
  SHOW(LLVMGetNUW(sum)), SHOW(LLVMGetNSW(sum)), SHOW(LLVMGetExact(quotient));
  LLVMSetNSW(sum, true), LLVMSetNUW(sum, false);
  SHOW(contains(printed(), "add nsw i32")), SHOW(contains(printed(), "sdiv exact"));
#if GUEST >= 18
  Value x = LLVMGetParam(function, 1), product = LLVMBuildFMul(builder, x, x, "");
  Value either = LLVMBuildOr(builder, n, n, ""), wide = LLVMBuildZExt(builder, n, i64, "");
  SHOW(LLVMGetIsDisjoint(either)), SHOW(LLVMGetNNeg(wide));
  LLVMSetIsDisjoint(either, true), LLVMSetNNeg(wide, true);
  SHOW(LLVMGetIsDisjoint(either)), SHOW(LLVMGetNNeg(wide));
  LLVMSetFastMathFlags(product, LLVMFastMathNoNaNs | LLVMFastMathAllowContract);
  SHOW(contains(printed(), "fmul nnan contract"));
  LLVMSetFastMathFlags(product, LLVMFastMathNoInfs);
  SHOW(LLVMGetFastMathFlags(product));
  for (Value value : {sum, product, LLVMBuildFPExt(builder, x, f64, ""),
                      LLVMBuildSIToFP(builder, n, f64, ""), LLVMBuildUIToFP(builder, n, f64, "")})
    SHOW(LLVMCanValueUseFastMathFlags(value));
#endif
#if GUEST >= 19
  Value narrow = LLVMBuildTrunc(builder, n, i8, "");
  LLVMSetNSW(narrow, true);
  SHOW(LLVMGetNSW(narrow)), SHOW(LLVMGetNUW(narrow));
  Value base = LLVMAddGlobal(module, LLVMArrayType2(i32, 9), "g"), one = integer(i32, 1);
  Value address = LLVMBuildGEPWithNoWrapFlags(builder, i32, base, &n, 1, "", LLVMGEPFlagInBounds);
  SHOW(LLVMGEPGetNoWrapFlags(address));
  LLVMGEPSetNoWrapFlags(address, 0);
  SHOW(LLVMGEPGetNoWrapFlags(address));
  SHOW(LLVMIsInBounds(LLVMConstGEPWithNoWrapFlags(i32, base, &one, 1, LLVMGEPFlagInBounds)));
#endif
#if GUEST >= 21
  Value test = LLVMBuildICmp(builder, LLVMIntULT, n, n, "");
  SHOW(LLVMGetICmpSameSign(test));
  LLVMSetICmpSameSign(test, true);
  SHOW(LLVMGetICmpSameSign(test));
#endif
  LLVMBuildRetVoid(builder);
  SHOW(isValid());
}
#endif

CASE(casts) {
  Value function = define("main", i64, {i64});
  Value address = LLVMBuildCast(builder, LLVMIntToPtr, LLVMGetParam(function, 0), ptr, "address");
  SHOW(address);
#if GUEST >= 22
  LLVMBuildRet(builder, LLVMBuildCast(builder, LLVMPtrToAddr, address, i64, ""));
#else
  LLVMBuildRet(builder, LLVMBuildCast(builder, LLVMPtrToInt, address, i64, ""));
#endif
  SHOW(run(77));
}

constexpr auto relaxed = LLVMAtomicOrderingMonotonic, acquire = LLVMAtomicOrderingAcquire;

static Value atomicOperation(unsigned number, Type type) {
  Value function = define("", none, {LLVMPointerType(type, 0), type});
  return LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOp(number), LLVMGetParam(function, 0),
                            LLVMGetParam(function, 1), relaxed, false);
}

CASE(atomics) {
  for (unsigned number = 0; number <= (GUEST < 15 ? 12 : 14); ++number)
    SHOW(LLVMGetAtomicRMWBinOp(atomicOperation(number, number < 11 ? i32 : f32)));
  Value update = atomicOperation(0, i32), address = LLVMGetOperand(update, 0);
  LLVMSetAtomicRMWBinOp(update, LLVMAtomicRMWBinOpUMax);
  SHOW(contains(printed(), "umax")), SHOW(LLVMGetOrdering(update)), SHOW(address);
#if GUEST >= 18
  Value load = LLVMBuildLoad2(builder, i32, address, "");
  for (Value value :
       {update, load, LLVMBuildFence(builder, LLVMAtomicOrderingRelease, false, "")}) {
    SHOW(LLVMGetOrdering(value)), SHOW(LLVMIsAtomicSingleThread(value));
    LLVMSetOrdering(value, acquire), LLVMSetAtomicSingleThread(value, true);
    SHOW(LLVMGetOrdering(value)), SHOW(LLVMIsAtomicSingleThread(value));
  }
#endif
#if GUEST >= 20
  unsigned scope = LLVMGetSyncScopeID(context, TEXT("agent"));
  SHOW(scope), SHOW(LLVMGetSyncScopeID(context, TEXT("singlethread")));
  for (Value value :
       {LLVMBuildFenceSyncScope(builder, acquire, scope, ""),
        LLVMBuildAtomicRMWSyncScope(builder, LLVMAtomicRMWBinOpSub, address, load, acquire, scope),
        LLVMBuildAtomicCmpXchgSyncScope(builder, address, load, load, acquire, relaxed, scope)}) {
    SHOW(value), SHOW(LLVMIsAtomic(value)), SHOW(LLVMGetAtomicSyncScopeID(value));
    LLVMSetAtomicSyncScopeID(value, 0);
    SHOW(LLVMIsAtomicSingleThread(value));
  }
#endif
}

#if GUEST >= 19
CASE(wrappingAtomics, 16) { SHOW(LLVMGetAtomicRMWBinOp(atomicOperation(15, i32))); }
#endif
#if GUEST >= 20
CASE(saturatingAtomics, 20) { SHOW(LLVMGetAtomicRMWBinOp(atomicOperation(18, i32))); }
#endif

#if GUEST >= 18
CASE(bundlesAndAssembly) {
  Value callee = LLVMAddFunction(module, "callee", functionType(none, {}));
  Value function = define("f", none), input = integer(i32, 4);
  Type type = LLVMGlobalGetValueType(callee);
  LLVMOperandBundleRef bundle = LLVMCreateOperandBundle(TEXT("deopt"), &input, 1);
  auto next = addBlock(function), last = addBlock(function);
  Value site = LLVMBuildCallWithOperandBundles(builder, type, callee, nullptr, 0, &bundle, 1, "");
  Value invoke = LLVMBuildInvokeWithOperandBundles(builder, type, callee, nullptr, 0, next, last,
                                                   &bundle, 1, "");
  LLVMDisposeOperandBundle(bundle);
  size_t length;
  for (Value value : {site, invoke}) {
    bundle = LLVMGetOperandBundleAtIndex(value, 0);
    SHOW(value), SHOW(LLVMGetNumOperandBundles(value)),
        SHOW(LLVMGetOperandBundleTag(bundle, &length));
    SHOW(LLVMGetNumOperandBundleArgs(bundle)), SHOW(LLVMGetOperandBundleArgAtIndex(bundle, 0));
  }
  LLVMSetTailCallKind(site, LLVMTailCallKindNoTail);
  SHOW(LLVMGetTailCallKind(site)), SHOW(contains(printed(), "notail call"));

  Value code = LLVMGetInlineAsm(type, TEXT("nop"), TEXT("!i"), true, false,
                                LLVMInlineAsmDialectIntel, false);
  SHOW(LLVMGetInlineAsmAsmString(code, &length)), SHOW(length);
  SHOW(LLVMGetInlineAsmConstraintString(code, &length)), SHOW(LLVMGetInlineAsmDialect(code));
  SHOW(LLVMGetInlineAsmFunctionType(code)), SHOW(LLVMGetInlineAsmHasSideEffects(code));
  SHOW(LLVMGetInlineAsmNeedsAlignedStack(code)), SHOW(LLVMGetInlineAsmCanUnwind(code));
#if GUEST >= 19
  LLVMPositionBuilderAtEnd(builder, next);
  Value jump = LLVMBuildCallBr(builder, type, code, last, &next, 1, nullptr, 0, nullptr, 0, "");
  SHOW(jump), SHOW(LLVMGetCallBrNumIndirectDests(jump));
  SHOW(LLVMGetCallBrDefaultDest(jump) == last), SHOW(LLVMGetCallBrIndirectDest(jump, 0) == next);
  Value address = LLVMBlockAddress(function, last);
  SHOW(LLVMGetBlockAddressFunction(address)), SHOW(LLVMGetBlockAddressBasicBlock(address) == last);
  SHOW(LLVMHasPrefixData(function)), SHOW(LLVMHasPrologueData(function));
  LLVMSetPrefixData(function, input), LLVMSetPrologueData(function, integer(i8, 0x90));
  SHOW(LLVMHasPrefixData(function)), SHOW(LLVMHasPrologueData(function));
  SHOW(LLVMGetPrefixData(function)), SHOW(LLVMGetPrologueData(function));
#endif
}
#endif

#if GUEST >= 15 && GUEST < 17
CASE(opaquePointersByRequest) {
  LLVMContextRef other = LLVMContextCreate();
  LLVMContextSetOpaquePointers(other, true);
  SHOW(LLVMPointerType(LLVMInt8TypeInContext(other), 0));
}

CASE(typedPointersByRequest, 15, 16) {
  LLVMContextRef other = LLVMContextCreate();
  LLVMContextSetOpaquePointers(other, false);
  SHOW(LLVMPointerType(LLVMInt8TypeInContext(other), 0));
}
#endif

#if GUEST < 16
CASE(buildersThatReadPointees, 14, 16) {
#if GUEST == 15
  context = LLVMContextCreate();
  LLVMContextSetOpaquePointers(context, false);
#else
  SHOW(LLVMPointerType(LLVMInt16Type(), 0));
#endif
  parse("@g = global {i32, i32} {i32 5, i32 7}\n"
        "define i32 @twice(i32 %x) { %y = add i32 %x, %x  ret i32 %y }");
  builder = LLVMCreateBuilderInContext(context);
  i32 = LLVMInt32TypeInContext(context), i64 = LLVMInt64TypeInContext(context);
  Value global = LLVMGetNamedGlobal(module, "g"), twice = LLVMGetNamedFunction(module, "twice");
  Value path[] = {integer(i32, 0), integer(i32, 1)};
  SHOW(LLVMTypeOf(LLVMConstGEP(global, path, 2))),
      SHOW(LLVMIsInBounds(LLVMConstInBoundsGEP(global, path, 2)));
  SHOW(LLVMAddAlias(module, LLVMTypeOf(global), global, "alias"));
  Value function = define("main", i64, {i64}),
        slot = LLVMBuildAlloca(builder, LLVMGlobalGetValueType(global), "");
  LLVMBuildStore(builder, LLVMBuildLoad(builder, global, ""), slot);
  Value first = LLVMBuildStructGEP(builder, slot, 0, ""),
        second = LLVMBuildGEP(builder, first, path + 1, 1, "");
  SHOW(LLVMBuildInBoundsGEP(builder, slot, path, 2, "field"));
  Value seven = LLVMBuildLoad(builder, second, "");
  Value result = LLVMBuildZExt(builder, LLVMBuildCall(builder, twice, &seven, 1, ""), i64, "");
  LLVMBuildRet(builder,
               LLVMBuildAdd(builder, result, LLVMBuildPtrDiff(builder, second, first, ""), ""));
  SHOW(run());
  LLVMPositionBuilderAtEnd(builder, addBlock(function));
  SHOW(LLVMBuildInvoke(builder, twice, &seven, 1, addBlock(function), addBlock(function), "r"));
}
#endif

CASE(blockAddressesAndElements) {
  Value function = define("f", none);
  showOperands(LLVMBlockAddress(function, addBlock(function)));
  SHOW(LLVMGetElementType(LLVMArrayType(i16, 2)));
}

#if GUEST >= 18
CASE(heapInTheMiddleOfABlock) {
  Value function = define("main", i64, {i64}), count = LLVMGetParam(function, 0);
  LLVMPositionBuilderBefore(builder, LLVMBuildRet(builder, count));
  for (Value memory :
       {LLVMBuildMalloc(builder, i64, "one"), LLVMBuildArrayMalloc(builder, i64, count, "many")})
    SHOW(memory), SHOW(LLVMBuildFree(builder, memory));
  SHOW(run(5));
}
#endif
