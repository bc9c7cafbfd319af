// Pipelines, and LLVM's own options.

#ifndef LLVM_COMPAT_INTERFACE_PASSES_H
#define LLVM_COMPAT_INTERFACE_PASSES_H

#include "base.h"

LC_BEGIN_C

// passes.cpp

// A negative number leaves a setting as the host has it.
typedef struct LcPassOptions {
  int64_t loop_interleaving;
  int64_t loop_vectorization;
  int64_t slp_vectorization;
  int64_t loop_unrolling;
  int64_t forget_scev_in_unroll;
  int64_t licm_walk_limit;
  int64_t licm_promotion_limit;
  int64_t call_graph_profile;
  int64_t merge_functions;
  bool verify_each;
  bool log_passes;
} LcPassOptions;
typedef struct LcPipeline {
  LcStr text;
  LcPassOptions options;
  const LLVMValueRef *functions; // definitions, or null for the whole module
  size_t function_count;
} LcPipeline;
bool lc_pipeline_parses(LcStr text);
// Contained, on a thread with that stack. If LLVM refuses the text, no pass runs and it ends well.
uint32_t lc_pipeline_run(LLVMTargetMachineRef machine, LLVMModuleRef module,
                         const LcPipeline *pipeline, size_t stack_bytes, LcSink refusal,
                         LcSink error);

// options.cpp

// Checks or sets one of LLVM's command-line options. `value` is null if it has none.
bool lc_option_set(LcStr name, const LcStr *value, bool only_checks, LcSink error);

LC_END_C

#endif
