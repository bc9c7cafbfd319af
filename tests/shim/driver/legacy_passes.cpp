#include "driver.h"

#if GUEST < 17
#include <llvm-c/Initialization.h>
#include <llvm-c/Transforms/IPO.h>
#include <llvm-c/Transforms/InstCombine.h>
#include <llvm-c/Transforms/PassManagerBuilder.h>
#include <llvm-c/Transforms/Scalar.h>
#include <llvm-c/Transforms/Utils.h>
#include <llvm-c/Transforms/Vectorize.h>
#if GUEST < 16
#include <llvm-c/Transforms/AggressiveInstCombine.h>
#endif
#if GUEST < 15
#include <llvm-c/Transforms/Coroutines.h>
#endif

// Runs the passes that the statement adds to `passes`, and shows whether they brought or took a
// word.
#define PASSES(statement, text, word)                                                              \
  {                                                                                                \
    parse(text);                                                                                   \
    LLVMSetTarget(module, "x86_64-unknown-linux-gnu");                                             \
    auto passes = LLVMCreatePassManager();                                                         \
    LLVMAddAnalysisPasses(machineFor("x86_64-unknown-linux-gnu"), passes);                         \
    bool had = contains(printed(), word);                                                          \
    statement;                                                                                     \
    LLVMRunPassManager(passes, module);                                                            \
    LLVMDisposePassManager(passes);                                                                \
    show(#statement, describe(had) + describe(contains(printed(), word)) + describe(isValid()));   \
  }
#define PASS(name, text, word) PASSES(LLVMAdd##name##Pass(passes), text, word)

static string body(const string &text, const string &rest = "") {
  return "define i32 @f(i32 %x, i32 %y, PTR %p, PTR %q, i1 %c) {\n" + text + "\n}\n" + rest;
}

static string loop(const string &text, const string &count = "%x", const string &result = "0") {
  return body(
      "entry: br label %loop\n loop: %i = phi i32 [0, %entry], [%next, %latch]\n" + text +
      "\n br label %latch\n latch: %next = add nsw i32 %i, 1\n %done = icmp sge i32 %next, " +
      count + "\n br i1 %done, label %end, label %loop\n end: ret i32 " + result);
}

static const string dead = body("%dead = add i32 %x, 1  ret i32 %x");
static const string slot =
    body("%s = alloca i32  store i32 %x, PTR %s  %v = load i32, PTR %s  ret i32 %v");
static const string twice =
    body("%a = add i32 %x, %y  %again = add i32 %x, %y  %r = mul i32 %a, %again  ret i32 %r");
static const string diamond =
    body("br i1 %c, label %a, label %b\n a: store i32 1, PTR %p  br label %end\n"
         "b: store i32 2, PTR %p  br label %end\n end: %r = phi i32 [1, %a], [2, %b]  ret i32 %r");
static const string helper =
    body("%r = call i32 @helper(i32 7, i32 %y)  ret i32 %r",
         "define internal i32 @helper(i32 %a, i32 %unused) { %b = mul i32 %a, 3  ret i32 %b }");
static const string fill =
    loop("%at = getelementptr inbounds i32, PTR %p, i32 %i  store i32 0, PTR %at");

CASE(legacyFunctionPasses) {
  PASS(AggressiveDCE, dead, "%dead")
  PASS(BitTrackingDCE, dead, "%dead")
  PASS(DCE, dead, "%dead")
  PASS(PromoteMemoryToRegister, slot, "alloca")
  PASS(ScalarReplAggregates, slot, "alloca")
  PASSES(LLVMAddScalarReplAggregatesPassSSA(passes), slot, "alloca")
  PASSES(LLVMAddScalarReplAggregatesPassWithThreshold(passes, 8), slot, "alloca")
  PASS(EarlyCSE, twice, "%again")
  PASS(EarlyCSEMemSSA, twice, "%again")
  PASS(GVN, twice, "%again")
  PASS(NewGVN, twice, "%again")
  PASS(DemoteMemoryToRegister, diamond, "alloca")
  PASS(CFGSimplification, body("br label %a\n a: ret i32 0"), "br label")
  PASS(
      MergedLoadStoreMotion,
      body(
          "%a1 = add i32 %x, 1 br i1 %c, label %a, label %b\n"
          "a: %pa = getelementptr i32, PTR %p, i32 1  store i32 1, PTR %pa  br label %end\n"
          "b: %pb = getelementptr i32, PTR %p, i32 1  store i32 2, PTR %pb  br label %end\n end: ret i32 0"),
      "phi")
  PASS(InstructionCombining, body("%r = mul i32 %x, 8  ret i32 %r"), "shl")
  PASS(InstructionSimplify, body("%r = sub i32 %x, %x  ret i32 %r"), "ret i32 0")
  PASS(SCCP, body("%r = add i32 2, 3  ret i32 %r"), "ret i32 5")
  PASS(Reassociate, body("%a = add i32 %x, 3  %r = add i32 %a, 4  ret i32 %r"), "%x, 7")
  PASS(DeadStoreElimination, body("store i32 11, PTR %p  store i32 2, PTR %p  ret i32 0"), "i32 11")
  PASS(CorrelatedValuePropagation,
       body("%t = icmp eq i32 %x, 9  br i1 %t, label %a, label %b\n a: ret i32 %x\n b: ret i32 0"),
       "ret i32 9")
  PASS(
      JumpThreading,
      body(
          "br i1 %c, label %a, label %b\n a: br i1 %c, label %b, label %never\n never: ret i32 77\n b: ret i32 0"),
      "i32 77")
  PASS(LowerSwitch, body("switch i32 %x, label %a [i32 1, label %b]\n a: ret i32 1\n b: ret i32 2"),
       "switch")
  PASS(UnifyFunctionExitNodes, body("br i1 %c, label %a, label %b\n a: ret i32 1\n b: ret i32 2"),
       "phi")
  PASS(LowerAtomic, body("%r = atomicrmw add PTR %p, i32 1 seq_cst  ret i32 %r"), "atomicrmw")
  PASS(LowerExpectIntrinsic,
       body("%r = call i32 @llvm.expect.i32(i32 %x, i32 1)  ret i32 %r",
            "declare i32 @llvm.expect.i32(i32, i32)"),
       "call i32")
  PASS(LowerConstantIntrinsics,
       body("%r = call i1 @llvm.is.constant.i32(i32 %x)  ret i32 0",
            "declare i1 @llvm.is.constant.i32(i32)"),
       "call i1")
  PASS(
      AlignmentFromAssumptions,
      body(
          "call void @llvm.assume(i1 true) [\"align\"(PTR %p, i64 32)]  %r = load i32, PTR %p  ret i32 %r",
          "declare void @llvm.assume(i1)"),
      "align 32")
  PASS(
      MemCpyOpt,
      body(
          "store i32 0, PTR %p\n %a = getelementptr i32, PTR %p, i32 1  store i32 0, PTR %a\n"
          "%b = getelementptr i32, PTR %p, i32 2  store i32 0, PTR %b\n %d = getelementptr i32, PTR %p, i32 3  store i32 0, PTR %d  ret i32 0"),
      "memset")
  PASS(
      SLPVectorize,
      body(
          "store i32 1, PTR %p\n %a = getelementptr i32, PTR %p, i32 1  store i32 2, PTR %a\n"
          "%b = getelementptr i32, PTR %p, i32 2  store i32 3, PTR %b\n %d = getelementptr i32, PTR %p, i32 3  store i32 4, PTR %d  ret i32 0"),
      "<4 x i32>")
  PASS(Scalarizer,
       "define <2 x i32> @f(<2 x i32> %x) { %r = add <2 x i32> %x, %x  ret <2 x i32> %r }",
       "add i32")
  PASS(TailCallElimination, body("%r = call i32 @g(i32 %x)  ret i32 %r", "declare i32 @g(i32)"),
       "tail call")
  PASS(
      PartiallyInlineLibCalls,
      "define double @f(double %x) { %r = call double @sqrt(double %x)  ret double %r }\n declare double @sqrt(double)",
      "phi")
  PASS(AddDiscriminators, diamond, "phi")
  PASS(SimplifyLibCalls, dead, "%dead")
  PASS(Verifier, dead, "%dead")
#if GUEST < 16
  PASS(AggressiveInstCombiner,
       body("%w = zext i32 %x to i64  %s = add i64 %w, 1  %r = trunc i64 %s to i32  ret i32 %r"),
       "add i64")
#endif
  PASS(DCE, "define void @f(i32 %x) noinline optnone { %dead = add i32 %x, 1  ret void }", "%dead")
}

CASE(legacyLoopPasses) {
  PASS(LICM, loop("%k = mul i32 %y, %y  store volatile i32 %k, PTR %p"), "%y\n  br label %loop")
  PASS(LoopDeletion, loop("", "9"), "phi")
  PASS(LoopIdiom, fill, "memset")
  PASS(IndVarSimplify, loop("", "9", "%next"), "ret i32 9")
  PASS(LoopUnroll, loop("store volatile i32 %i, PTR %p", "3"), "store volatile i32 2")
  PASS(LoopVectorize, fill, "<4 x i32>")
  PASS(
      LoopRotate,
      body(
          "entry: br label %head\n head: %i = phi i32 [0, %entry], [%next, %work]\n"
          "%more = icmp slt i32 %i, %x  br i1 %more, label %work, label %end\n"
          "work: store volatile i32 %i, PTR %p  %next = add i32 %i, 1  br label %head\n end: ret i32 0"),
      "icmp slt i32 0, %x")
  PASS(LoopReroll, fill, "store")
  PASS(LoopUnrollAndJam, fill, "store")
#if GUEST < 15
  PASS(LoopUnswitch,
       loop("br i1 %c, label %a, label %b\n a: store volatile i32 1, PTR %p  br label %b\n b:"),
       ".us:")
#endif
}

CASE(legacyAliasAnalyses) {
  string apart = body(
      "store i32 1, PTR %p, !tbaa !3, !noalias !7  store i32 2, PTR %q, !tbaa !4, !alias.scope !7\n"
      "%r = load i32, PTR %p, !tbaa !3, !noalias !7  ret i32 %r",
      "!0 = !{!\"root\"} !1 = !{!\"a\", !0} !2 = !{!\"b\", !0} !3 = !{!1, !1, i64 0}\n"
      "!4 = !{!2, !2, i64 0} !5 = distinct !{!5} !6 = distinct !{!6, !5} !7 = !{!6}");
  PASSES((LLVMAddBasicAliasAnalysisPass(passes), LLVMAddGVNPass(passes)), apart, "ret i32 1")
  PASSES((LLVMAddTypeBasedAliasAnalysisPass(passes), LLVMAddGVNPass(passes)), apart, "ret i32 1")
  PASSES((LLVMAddScopedNoAliasAAPass(passes), LLVMAddGVNPass(passes)), apart, "ret i32 1")
}

CASE(legacyModulePasses) {
  PASS(FunctionInlining, helper, "call")
  PASS(IPSCCP, helper, "ret i32 21")
  PASS(DeadArgElimination, helper, "%unused")
  PASS(StripSymbols, helper, "@helper")
  PASS(FunctionAttrs, helper, "norecurse")
  PASS(GlobalOptimizer, helper, "fastcc")
  PASS(AlwaysInliner,
       body("%r = call i32 @g()  ret i32 %r", "define i32 @g() alwaysinline { ret i32 1 }"), "call")
  PASS(GlobalDCE, "@unused = internal global i32 0", "@unused")
  PASS(StripDeadPrototypes, "declare void @unused()", "@unused")
  PASS(ConstantMerge,
       "@a = private unnamed_addr constant i32 1 @b = private unnamed_addr constant i32 1\n"
       "@both = global [2 x PTR] [PTR @a, PTR @b]",
       "@a =")
  PASS(MergeFunctions, twice + "define i32 @g" + twice.substr(13), "call")
  PASS(
      CalledValuePropagation,
      "define internal void @a() { ret void } define internal void @b() { ret void }\n"
      "define void @f(i1 %c) { %g = select i1 %c, void ()* @a, void ()* @b  call void %g()  ret void }",
      "!callees")
  string two = "define void @main() { ret void } define void @other() { ret void }";
  PASSES(LLVMAddInternalizePass(passes, true), two, "internal void @main")
  PASSES(LLVMAddInternalizePass(passes, true), two, "internal void @other")
  auto isOther = [](Value value, void *) -> LLVMBool { return LLVMGetValueName(value)[0] == 'o'; };
  PASSES(LLVMAddInternalizePassWithMustPreservePredicate(passes, nullptr, isOther), two,
         "internal void @main")
#if GUEST < 16
  PASS(PruneEH, helper, "nounwind")
#endif
#if GUEST < 15
  PASS(ArgumentPromotion,
       body("%r = call i32 @g(PTR %p)  ret i32 %r",
            "define internal i32 @g(PTR %a) { %v = load i32, PTR %a  ret i32 %v }"),
       "@g(i32 %")
#endif
}

#if GUEST < 15
CASE(legacyCoroutinePasses) {
  string coroutine = R"(
    declare token @llvm.coro.id(i32, i8*, i8*, i8*)  declare i8* @llvm.coro.begin(token, i8*)
    declare i8 @llvm.coro.suspend(token, i1)  declare i1 @llvm.coro.end(i8*, i1)
    define i8* @f(i8* %memory) "coroutine.presplit"="0" {
      %id = call token @llvm.coro.id(i32 0, i8* null, i8* null, i8* null)
      %handle = call i8* @llvm.coro.begin(token %id, i8* %memory)
      %state = call i8 @llvm.coro.suspend(token none, i1 false)
      %ended = call i1 @llvm.coro.end(i8* %handle, i1 false)
      ret i8* %handle
    })";
  PASSES((LLVMAddCoroEarlyPass(passes), LLVMAddCoroSplitPass(passes), LLVMAddCoroElidePass(passes)),
         coroutine, "@f.resume")
  PASS(CoroCleanup, printed(), "call i8* @llvm.coro.begin")
  auto standard = LLVMPassManagerBuilderCreate();
  LLVMPassManagerBuilderAddCoroutinePassesToExtensionPoints(standard);
  PASSES((LLVMAddCoroEarlyPass(passes),
          LLVMPassManagerBuilderPopulateModulePassManager(standard, passes)),
         coroutine, "@f.resume")
  PASSES(LLVMPassManagerBuilderPopulateLTOPassManager(standard, passes, false, true), helper,
         "@helper")
}
#endif

CASE(legacyBuilder) {
  auto registry = LLVMGetGlobalPassRegistry();
  LLVMInitializeCore(registry), LLVMInitializeAnalysis(registry), LLVMInitializeCodeGen(registry);
  LLVMInitializeIPA(registry), LLVMInitializeIPO(registry), LLVMInitializeInstCombine(registry);
  LLVMInitializeScalarOpts(registry), LLVMInitializeTarget(registry);
  LLVMInitializeTransformUtils(registry), LLVMInitializeVectorization(registry);
#if GUEST < 16
  LLVMInitializeAggressiveInstCombiner(registry), LLVMInitializeInstrumentation(registry);
  LLVMInitializeObjCARCOpts(registry);
#endif
  string caller = body(
      "%r = call i32 @g(i32 %x)  ret i32 %r",
      "define i32 @g(i32 %a) { %s = alloca i32  store i32 %a, PTR %s  %b = mul i32 %a, %a  ret i32 %b }");
  for (unsigned level : {0, 1, 3}) {
    auto standard = LLVMPassManagerBuilderCreate();
    LLVMPassManagerBuilderSetOptLevel(standard, level);
    LLVMPassManagerBuilderSetSizeLevel(standard, level == 1);
    LLVMPassManagerBuilderSetDisableUnitAtATime(standard, false);
    LLVMPassManagerBuilderSetDisableSimplifyLibCalls(standard, false);
    LLVMPassManagerBuilderSetDisableUnrollLoops(standard, true);
    PASSES(LLVMPassManagerBuilderPopulateModulePassManager(standard, passes), caller, "call i32")
    PASSES(LLVMPassManagerBuilderPopulateModulePassManager(standard, passes), caller, "alloca")
    LLVMPassManagerBuilderUseInlinerWithThreshold(standard, 200);
    PASSES(LLVMPassManagerBuilderPopulateModulePassManager(standard, passes), caller, "call i32")

    parse(slot);
    auto each = LLVMCreateFunctionPassManagerForModule(module);
    LLVMPassManagerBuilderPopulateFunctionPassManager(standard, each);
    LLVMPassManagerBuilderDispose(standard);
    LLVMAddCorrelatedValuePropagationPass(each);
    LLVMInitializeFunctionPassManager(each);
    Value function = LLVMGetNamedFunction(module, "f");
    SHOW(LLVMRunFunctionPassManager(each, function)),
        SHOW(LLVMRunFunctionPassManager(each, function));
    LLVMFinalizeFunctionPassManager(each), LLVMDisposePassManager(each);
    SHOW(instructionAt("f", 0));
  }
}
#endif
