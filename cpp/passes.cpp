// Running a pipeline, on a module or on some of its functions.

#include "contain.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

namespace {

PipelineTuningOptions tuningOf(const LcPassOptions &options) {
  PipelineTuningOptions tuning;
  auto set = [](auto &field, int64_t value) {
    if (value >= 0)
      field = value;
  };
  set(tuning.LoopInterleaving, options.loop_interleaving);
  set(tuning.LoopVectorization, options.loop_vectorization);
  set(tuning.SLPVectorization, options.slp_vectorization);
  set(tuning.LoopUnrolling, options.loop_unrolling);
  set(tuning.ForgetAllSCEVInLoopUnroll, options.forget_scev_in_unroll);
  set(tuning.LicmMssaOptCap, options.licm_walk_limit);
  set(tuning.LicmMssaNoAccForPromotionCap, options.licm_promotion_limit);
  set(tuning.CallGraphProfile, options.call_graph_profile);
  set(tuning.MergeFunctions, options.merge_functions);
  return tuning;
}

OptimizationLevel levelOf(StringRef name) {
  if (name == "Os" || name == "Oz")
    return compat::sizeLevel<OptimizationLevel>(name == "Oz");
  if (name == "O1")
    return OptimizationLevel::O1;
  return name == "O2" ? OptimizationLevel::O2 : OptimizationLevel::O3;
}

// `tuned-default<O2>` and its like. Under their own names, LLVM's parser sets both vectorisers by
// the level, whatever the options say.
bool addTunedPipeline(PassBuilder &builder, StringRef text, ModulePassManager &passes) {
  if (!text.consume_front("tuned-") || !text.consume_back(">"))
    return false;
  StringRef name = text.split('<').first;
  OptimizationLevel level = levelOf(text.split('<').second);
  if (name == "default")
    passes.addPass(builder.buildPerModuleDefaultPipeline(level));
  else if (name == "thinlto-pre-link")
    passes.addPass(builder.buildThinLTOPreLinkDefaultPipeline(level));
  else if (name == "thinlto")
    passes.addPass(builder.buildThinLTODefaultPipeline(level, nullptr));
  else if (name == "lto-pre-link")
    passes.addPass(builder.buildLTOPreLinkDefaultPipeline(level));
  else
    passes.addPass(builder.buildLTODefaultPipeline(level, nullptr));
  return true;
}

// Gives the reason if LLVM refuses the text.
std::string runPipeline(TargetMachine *machine, Module &module, const LcPipeline &pipeline) {
  const LcPassOptions &options = pipeline.options;
  PassInstrumentationCallbacks callbacks;
  PassBuilder builder(machine, tuningOf(options), {}, &callbacks);
  builder.registerPipelineParsingCallback(
      [&](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        return addTunedPipeline(builder, name, passes);
      });
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);
  auto instrumentation = compat::makeInstrumentation<StandardInstrumentations>(
      module.getContext(), options.log_passes, options.verify_each);
  instrumentation->registerCallbacks(callbacks);

  if (!pipeline.functions) {
    ModulePassManager passes;
    if (Error refusal = builder.parsePassPipeline(passes, view(pipeline.text)))
      return toString(std::move(refusal));
    passes.run(module, modules);
    return "";
  }
  FunctionPassManager passes;
  if (Error refusal = builder.parsePassPipeline(passes, view(pipeline.text)))
    return toString(std::move(refusal));
  for (size_t i = 0; i < pipeline.function_count; ++i) {
    passes.run(*unwrap<Function>(pipeline.functions[i]), functions);
    functions.clear();
  }
  return "";
}

} // namespace

bool lc_pipeline_parses(LcStr text) {
  ModulePassManager passes;
  return !errorToBool(PassBuilder().parsePassPipeline(passes, view(text)));
}

uint32_t lc_pipeline_run(LLVMTargetMachineRef machine, LLVMModuleRef module,
                         const LcPipeline *pipeline, size_t stack_bytes, LcSink refusal,
                         LcSink error) {
  std::string reason;
  uint32_t ending = containOnThread(error, stack_bytes, [&] {
    reason = runPipeline(reinterpret_cast<TargetMachine *>(machine), *unwrap(module), *pipeline);
  });
  put(refusal, reason);
  return ending;
}
