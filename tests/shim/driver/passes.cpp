#include "driver.h"

#include <llvm-c/Transforms/PassBuilder.h>

static const char *const program = R"(
  @total = internal global i64 0
  define internal i64 @square(i64 %x) {
    %y = mul i64 %x, %x
    %z = xor i64 %y, 5
    %w = mul i64 %z, %x
    ret i64 %w
  }
  define i64 @main(i64 %n) {
    %slot = alloca i64
    switch i64 %n, label %many [i64 0, label %zero]
  zero:
    ret i64 0
  many:
    %a = call i64 @square(i64 %n)
    %b = call i64 @square(i64 %a)
    ret i64 %b
  })";

static void showPipeline(const char *pipeline, const char *word) {
  parse(program);
  show(pipeline,
       describe(LLVMRunPasses(module, pipeline, nullptr, LLVMCreatePassBuilderOptions())));
  SHOW(contains(printed(), word)), SHOW(run(3));
}

CASE(pipelines) {
  showPipeline("default<O2>", "@square");
  showPipeline("function(mem2reg,instcombine),globaldce", "alloca");
  showPipeline(GUEST < 19 ? "lowerswitch" : "lower-switch", "switch");
  showPipeline(GUEST < 19 ? "function(flattencfg,loweratomic)"
                          : "function(flatten-cfg,lower-atomic)",
               "switch");
  showPipeline(GUEST < 23 ? "gvn<no-pre>" : "gvn<no-scalar-pre>", "switch");
  showPipeline("no-such-pass", "alloca"), showPipeline("function(sroa", "alloca");
  showPipeline("simplifycfg<no-such-parameter>", "alloca");
#if GUEST >= 16
  showPipeline("function(sroa<modify-cfg>),ipsccp<no-func-spec>", "alloca");
#endif
#if GUEST >= 17
  showPipeline(
      "function(move-auto-init,instcombine<max-iterations=5>,loop(loop-rotate<no-header-duplication>))",
      "alloca");
#endif
#if GUEST >= 18
  showPipeline(
      "function(infer-alignment,instcombine<no-verify-fixpoint>,simplifycfg<speculate-blocks>)",
      "alloca");
#endif
#if GUEST < 19
  showPipeline("function(loop(loop-reroll))", "alloca");
#endif
#if GUEST < 23
  showPipeline("default<Os>", "alloca"), showPipeline("mergereturn", "UnifiedReturnBlock");
#endif
}

CASE(passOptions) {
  auto options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetVerifyEach(options, true);
  LLVMPassBuilderOptionsSetDebugLogging(options, false);
  LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
  LLVMPassBuilderOptionsSetSLPVectorization(options, false);
  LLVMPassBuilderOptionsSetLoopUnrolling(options, false);
  LLVMPassBuilderOptionsSetForgetAllSCEVInLoopUnroll(options, true);
  LLVMPassBuilderOptionsSetLicmMssaOptCap(options, 50);
  LLVMPassBuilderOptionsSetLicmMssaNoAccForPromotionCap(options, 50);
  LLVMPassBuilderOptionsSetCallGraphProfile(options, false);
  const char *triple = "x86_64-unknown-linux-gnu";
  for (bool on : {false, true}) {
    string sum = R"((PTR %p, i64 %n) unnamed_addr {
      entry: br label %loop
      loop:
        %i = phi i64 [0, %entry], [%next, %loop]
        %sum = phi i32 [0, %entry], [%more, %loop]
        %at = getelementptr i32, PTR %p, i64 %i
        %x = load i32, PTR %at
        %more = add i32 %sum, %x
        %next = add i64 %i, 1
        %done = icmp eq i64 %next, %n
        br i1 %done, label %end, label %loop
      end: ret i32 %more })";
    parse("define i32 @first" + sum + "define i32 @second" + sum);
    LLVMSetTarget(module, triple);
    LLVMPassBuilderOptionsSetLoopVectorization(options, on);
    LLVMPassBuilderOptionsSetMergeFunctions(options, on);
    SHOW(LLVMRunPasses(module, "default<O2>", machineFor(triple), options));
    SHOW(contains(printed(), "<4 x i32>")), SHOW(contains(printed(), "call i32 @first"));
  }
#if GUEST >= 17
  for (int threshold : {0, 5000}) {
    string body;
    for (int step = 0; step < 60; ++step)
      body += "store volatile i32 1, PTR %p\n";
    parse("define void @big(PTR %p) {" + body +
          "ret void }\n"
          "define void @f(PTR %p) { call void @big(PTR %p)  ret void }");
    LLVMPassBuilderOptionsSetMergeFunctions(options, false);
    LLVMPassBuilderOptionsSetInlinerThreshold(options, threshold);
    SHOW(LLVMRunPasses(module, "default<O2>", nullptr, options));
    SHOW(contains(printed(), "call void @big")), SHOW(contains(printed(), "threshold"));
  }
#endif
#if GUEST >= 20
  for (const char *analyses : {"tbaa", "basic-aa", "no-such-aa"}) {
    parse(
        "define i32 @f(PTR noalias %p, PTR noalias %q) { store i32 1, PTR %p  store i32 2, PTR %q\n"
        "%x = load i32, PTR %p  ret i32 %x }");
    LLVMPassBuilderOptionsSetAAPipeline(options, analyses);
    SHOW(LLVMRunPassesOnFunction(LLVMGetNamedFunction(module, "f"), "gvn", nullptr, options));
    SHOW(contains(printed(), "ret i32 1"));
  }
#endif
  LLVMDisposePassBuilderOptions(options);
}

#if GUEST >= 18
CASE(machineOptions) {
  parse(
      "@g = external global i64\n"
      "define double @f(double %x) { store i64 1, ptr @g  %y = fadd double %x, %x  ret double %y }");
  const char *triple = "riscv64-unknown-linux-gnu";
  for (bool isHard : {false, true}) {
    auto options = LLVMCreateTargetMachineOptions();
    LLVMTargetMachineOptionsSetCPU(options, "generic-rv64");
    LLVMTargetMachineOptionsSetFeatures(options, "+f,+d");
    LLVMTargetMachineOptionsSetABI(options, isHard ? "lp64d" : "lp64");
    LLVMTargetMachineOptionsSetCodeGenOptLevel(options, LLVMCodeGenLevelLess);
    LLVMTargetMachineOptionsSetRelocMode(options, isHard ? LLVMRelocPIC : LLVMRelocStatic);
    LLVMTargetMachineOptionsSetCodeModel(options, LLVMCodeModelSmall);
    auto machine = LLVMCreateTargetMachineWithOptions(
        LLVMGetTargetMachineTarget(machineFor(triple)), triple, options);
    LLVMDisposeTargetMachineOptions(options);
    string code = assembly(machine);
    SHOW(LLVMGetTargetMachineCPU(machine)), SHOW(contains(code, "fmv.d.x")),
        SHOW(contains(code, "got_pcrel"));
  }
  auto machine = machineFor("aarch64-unknown-linux-gnu");
  LLVMSetTargetMachineFastISel(machine, false), LLVMSetTargetMachineGlobalISel(machine, true);
  LLVMSetTargetMachineGlobalISelAbort(machine, LLVMGlobalISelAbortDisable);
  LLVMSetTargetMachineMachineOutliner(machine, false);
  SHOW(contains(assembly(machine), "fadd"));
}
#endif
