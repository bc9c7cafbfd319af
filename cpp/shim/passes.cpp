// Pipelines of the new pass manager. The options are the shim's own, since hosts lack some.

#include "shim.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Verifier.h"

namespace {

// A pass that changed nothing may still give up an analysis by name. None names this one.
bool hasChanged(const PreservedAnalyses &kept) {
  return !kept.getChecker<VerifierAnalysis>().preserved();
}

// The managers that a pipeline runs with.
struct PassRunner {
  PassOptions options;
  PassInstrumentationCallbacks callbacks;
  std::unique_ptr<StandardInstrumentations> instrumentation;
  bool hasThreshold = setInlinerThreshold(options.tuning, options.inlinerThreshold);
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  HostPipeline translated;

  PassRunner(LLVMContext &context, TargetMachine *machine, const PassOptions &given)
      : options(given), instrumentation(newInstrumentation(context, options)),
        builder(machine, options.tuning, {}, &callbacks) {
    instrumentation->registerCallbacks(callbacks);
    registerLostPasses(builder);
    if (!options.inlines)
      callbacks.registerShouldRunOptionalPassCallback(
          [](StringRef pass, Any) { return pass != "InlinerPass"; });
  }

  // An analysis that is registered before this call takes the place of the usual one.
  Error registerAnalyses() {
    if (!options.aliasAnalyses.empty()) {
      AAManager aliases;
      if (Error error = builder.parseAAPipeline(aliases, options.aliasAnalyses))
        return error;
      functions.registerPass([&] { return std::move(aliases); });
    }
    builder.registerLoopAnalyses(loops);
    builder.registerFunctionAnalyses(functions);
    builder.registerCGSCCAnalyses(components);
    builder.registerModuleAnalyses(modules);
    builder.crossRegisterProxies(loops, functions, components, modules);
    return Error::success();
  }

  template <typename Passes> Error parse(Passes &passes, StringRef pipeline) {
    if (options.verifiesEach)
      passes.addPass(VerifierPass());
    if (Error error = registerAnalyses())
      return error;
    translated = hostPipeline(pipeline);
    return builder.parsePassPipeline(passes, translated.text);
  }

  void markForSize(Function &function) {
    if (!function.isDeclaration() && !function.hasOptNone())
      for (Attribute::AttrKind kind : translated.sizeAttributes)
        function.addFnAttr(kind);
  }

  // These give whether anything may have changed.
  bool run(FunctionPassManager &passes, Function &function) {
    markForSize(function);
    bool changed = hasChanged(passes.run(function, functions));
    functions.clear();
    return changed;
  }

  bool run(ModulePassManager &passes, Module &module) {
    markFunctions(module);
    for (Function &function : module)
      markForSize(function);
    // The inliner of LLVM 15 takes another threshold only from an attribute of the callee.
    constexpr const char *threshold = "function-inline-threshold";
    bool marks = !hasThreshold && options.inlinerThreshold >= 0;
    if (marks)
      for (Function &function : module)
        function.addFnAttr(threshold, std::to_string(options.inlinerThreshold));
    bool changed = hasChanged(passes.run(module, modules));
    modules.clear();
    if (marks)
      for (Function &function : module)
        function.removeFnAttr(threshold);
    return changed;
  }
};

template <typename Passes, typename Unit>
LLVMErrorRef runPasses(Unit &unit, StringRef pipeline, TargetMachine *machine,
                       const PassOptions &options) {
  PassRunner runner(unit.getContext(), machine, options);
  Passes passes;
  if (Error error = runner.parse(passes, pipeline))
    return wrap(std::move(error));
  runner.run(passes, unit);
  return nullptr;
}

} // namespace

EXPORT LLVMErrorRef SHIM(LLVMRunPasses)(Module *module, const char *pipeline,
                                        TargetMachine *machine, PassOptions *options) {
  FacadesSetAside facades(*module);
  return runPasses<ModulePassManager>(*module, pipeline, machine, *options);
}

EXPORT LLVMErrorRef SHIM(LLVMRunPassesOnFunction)(Function *function, const char *pipeline,
                                                  TargetMachine *machine, PassOptions *options) {
  return runPasses<FunctionPassManager>(*function, pipeline, machine, *options);
}

EXPORT PassOptions *SHIM(LLVMCreatePassBuilderOptions)() { return new PassOptions; }
EXPORT void SHIM(LLVMDisposePassBuilderOptions)(PassOptions *options) { delete options; }

#define OPTION(function, type, field)                                                              \
  EXPORT void function(PassOptions *options, type value) { options->field = value; }

OPTION(SHIM(LLVMPassBuilderOptionsSetAAPipeline), const char *, aliasAnalyses)
OPTION(SHIM(LLVMPassBuilderOptionsSetCallGraphProfile), LLVMBool, tuning.CallGraphProfile)
OPTION(SHIM(LLVMPassBuilderOptionsSetDebugLogging), LLVMBool, logs)
OPTION(SHIM(LLVMPassBuilderOptionsSetForgetAllSCEVInLoopUnroll), LLVMBool,
       tuning.ForgetAllSCEVInLoopUnroll)
OPTION(SHIM(LLVMPassBuilderOptionsSetInlinerThreshold), int, inlinerThreshold)
OPTION(SHIM(LLVMPassBuilderOptionsSetLicmMssaNoAccForPromotionCap), unsigned,
       tuning.LicmMssaNoAccForPromotionCap)
OPTION(SHIM(LLVMPassBuilderOptionsSetLicmMssaOptCap), unsigned, tuning.LicmMssaOptCap)
OPTION(SHIM(LLVMPassBuilderOptionsSetLoopInterleaving), LLVMBool, tuning.LoopInterleaving)
OPTION(SHIM(LLVMPassBuilderOptionsSetLoopUnrolling), LLVMBool, tuning.LoopUnrolling)
OPTION(SHIM(LLVMPassBuilderOptionsSetLoopVectorization), LLVMBool, tuning.LoopVectorization)
OPTION(SHIM(LLVMPassBuilderOptionsSetMergeFunctions), LLVMBool, tuning.MergeFunctions)
OPTION(SHIM(LLVMPassBuilderOptionsSetSLPVectorization), LLVMBool, tuning.SLPVectorization)
OPTION(SHIM(LLVMPassBuilderOptionsSetVerifyEach), LLVMBool, verifiesEach)
