// `LLVMPassManagerBuilder`, which fills a legacy manager with the standard pipelines. Guest 14
// takes it on every host, since the hosts' own have lost link-time optimisation and coroutines.

#include "shim.h"

#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"

namespace {

struct ManagerBuilder {
  unsigned level = 2, sizeLevel = 0;
  bool lowersCoroutines = false;
  PassOptions options;

  ManagerBuilder() {
    options.inlines = false;
    options.tuning.SLPVectorization = false;
  }

  std::string pipeline(StringRef kind) const {
    const char *name = sizeLevel >= 2 ? "z"
                       : sizeLevel    ? "s"
                       : level >= 3   ? "3"
                       : level == 2   ? "2"
                                      : "1";
    return (kind + "<O" + name + ">").str();
  }

  void addAliasAnalyses(legacy::PassManagerBase &manager) const {
    addHostPass(manager, createTypeBasedAAWrapperPass());
    addHostPass(manager, createScopedNoAliasAAWrapperPass());
  }
};

} // namespace

EXPORT ManagerBuilder *SHIM(LLVMPassManagerBuilderCreate, <15, <17)() { return new ManagerBuilder; }

EXPORT void SHIM(LLVMPassManagerBuilderDispose, <15, <17)(ManagerBuilder *builder) {
  delete builder;
}

EXPORT void SHIM(LLVMPassManagerBuilderSetOptLevel, <15, <17)(ManagerBuilder *builder,
                                                              unsigned level) {
  builder->level = level;
}

EXPORT void SHIM(LLVMPassManagerBuilderSetSizeLevel, <15, <17)(ManagerBuilder *builder,
                                                               unsigned level) {
  builder->sizeLevel = level;
}

EXPORT void SHIM(LLVMPassManagerBuilderSetDisableUnrollLoops, <15, <17)(ManagerBuilder *builder,
                                                                        LLVMBool disables) {
  builder->options.tuning.LoopUnrolling = !disables;
}

// These two have no effect in any guest.
EXPORT void SHIM(LLVMPassManagerBuilderSetDisableUnitAtATime, <15, <17)(ManagerBuilder *,
                                                                        LLVMBool) {}
EXPORT void SHIM(LLVMPassManagerBuilderSetDisableSimplifyLibCalls, <15, <17)(ManagerBuilder *,
                                                                             LLVMBool) {}

EXPORT void SHIM(LLVMPassManagerBuilderUseInlinerWithThreshold, <15, <17)(ManagerBuilder *builder,
                                                                          unsigned threshold) {
  builder->options.inlines = true;
  builder->options.inlinerThreshold = std::min<unsigned>(threshold, INT_MAX);
}

EXPORT void
SHIM(LLVMPassManagerBuilderAddCoroutinePassesToExtensionPoints, <15)(ManagerBuilder *builder) {
  builder->lowersCoroutines = true;
}

EXPORT void SHIM(LLVMPassManagerBuilderPopulateFunctionPassManager, <15, <17)(
    ManagerBuilder *builder, legacy::PassManagerBase *manager) {
  if (builder->level == 0)
    return;
  builder->addAliasAnalyses(*manager);
  addFunctionPasses(*manager, "lower-expect,simplifycfg,sroa,early-cse");
}

EXPORT void
SHIM(LLVMPassManagerBuilderPopulateModulePassManager, <15, <17)(ManagerBuilder *builder,
                                                                legacy::PassManagerBase *manager) {
  if (builder->level != 0) {
    builder->addAliasAnalyses(*manager);
    return addModulePasses(*manager, builder->pipeline("default"), builder->options);
  }
  if (builder->options.inlines)
    addModulePasses(*manager, "cgscc(inline)", builder->options);
  if (builder->lowersCoroutines)
    addModulePasses(*manager, "coro-early,cgscc(coro-split),coro-cleanup");
}

// The guest pays no heed to the request to internalise.
EXPORT void SHIM(LLVMPassManagerBuilderPopulateLTOPassManager, <15)(
    ManagerBuilder *builder, legacy::PassManagerBase *manager, LLVMBool, LLVMBool inlines) {
  PassOptions options = builder->options;
  options.inlines |= inlines;
  builder->addAliasAnalyses(*manager);
  addModulePasses(*manager, builder->level == 0 ? "lto<O0>" : builder->pipeline("lto"), options);
}
