// Passes for the legacy pass manager, which hosts keep for code generation. Each runs a pipeline
// of the new one, in the words of the guest's release.

#include "shim.h"

#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/PassRegistry.h"

namespace {

// A pipeline that sees the analyses which the guest added to the legacy manager.
template <typename Passes> class LegacyPipeline {
  PassRunner runner;
  Passes passes;

  static PassOptions withAliasAnalyses(Pass &pass, PassOptions options) {
    options.aliasAnalyses = "basic-aa";
    if (pass.getAnalysisIfAvailable<ScopedNoAliasAAWrapperPass>())
      options.aliasAnalyses += ",scoped-noalias-aa";
    if (pass.getAnalysisIfAvailable<TypeBasedAAWrapperPass>())
      options.aliasAnalyses += ",tbaa";
    return options;
  }

public:
  LegacyPipeline(Pass &pass, LLVMContext &context, StringRef text, const PassOptions &options = {})
      : runner(context, nullptr, withAliasAnalyses(pass, options)) {
    if (auto *target = pass.getAnalysisIfAvailable<TargetTransformInfoWrapperPass>())
      runner.functions.registerPass([=] {
        return TargetIRAnalysis(
            [=](const Function &function) { return std::move(target->getTTI(function)); });
      });
    if (Error error = runner.parse(passes, text))
      lc_stop("LLVMRunPassManager", toString(std::move(error)).c_str());
  }

  template <typename Unit> bool run(Unit &unit) { return runner.run(passes, unit); }
};

template <typename Base, typename Unit> struct LegacyPass : Base {
  static inline char identity;
  std::function<bool(Pass &, Unit &)> run;

  explicit LegacyPass(decltype(run) run) : Base(identity), run(std::move(run)) {}
  StringRef getPassName() const override { return "llvm-compat"; }
};

struct OnFunctions : LegacyPass<FunctionPass, Function> {
  using LegacyPass::LegacyPass;
  bool runOnFunction(Function &function) override { return run(*this, function); }
};

struct OnModule : LegacyPass<ModulePass, Module> {
  using LegacyPass::LegacyPass;
  bool runOnModule(Module &module) override { return run(*this, module); }
};

// Keeps its pipeline from one function to the next, but not for a module of another context.
struct FunctionPipeline : FunctionPass {
  static inline char identity;
  std::string text;
  std::unique_ptr<LegacyPipeline<FunctionPassManager>> pipeline;

  explicit FunctionPipeline(StringRef text) : FunctionPass(identity), text(text) {}
  StringRef getPassName() const override { return text; }
  bool doFinalization(Module &) override { return pipeline.reset(), false; }
  bool runOnFunction(Function &function) override {
    if (!pipeline)
      pipeline =
          std::make_unique<LegacyPipeline<FunctionPassManager>>(*this, function.getContext(), text);
    return pipeline->run(function);
  }
};

void addFunctionPasses(legacy::PassManagerBase &manager, StringRef text) {
  manager.add(new FunctionPipeline(text));
}

void addModulePasses(legacy::PassManagerBase &manager, StringRef text, PassOptions options) {
  manager.add(new OnModule([text = text.str(), options](Pass &pass, Module &module) {
    return LegacyPipeline<ModulePassManager>(pass, module.getContext(), text, options).run(module);
  }));
}

// From 23 a pass does not register the analyses that it needs.
void addHostPass(legacy::PassManagerBase &manager, Pass *pass) {
  initializeCore(*PassRegistry::getPassRegistry());
  initializeAnalysis(*PassRegistry::getPassRegistry());
  manager.add(pass);
}

void addModuleChange(legacy::PassManagerBase &manager, std::function<bool(Module &)> change) {
  manager.add(new OnModule([=](Pass &, Module &module) { return change(module); }));
}

// The guest may add it to a manager of function passes, but the host's pass takes a module.
void addCoroutinePass(legacy::PassManagerBase &manager, StringRef name) {
  manager.add(new OnFunctions([name](Pass &pass, Function &function) {
    auto isOfCoroutines = [](Instruction &instruction) {
      auto *call = dyn_cast<IntrinsicInst>(&instruction);
      return call && hasPrefix(call->getCalledFunction()->getName(), "llvm.coro.");
    };
    return any_of(function, [=](BasicBlock &block) { return any_of(block, isOfCoroutines); }) &&
           LegacyPipeline<ModulePassManager>(pass, function.getContext(), name)
               .run(*function.getParent());
  }));
}

} // namespace

EXPORT LLVMBool SHIM(LLVMRunPassManager)(legacy::PassManager *manager, Module *module) {
  FacadesSetAside facades(*module);
  return manager->run(*module);
}
