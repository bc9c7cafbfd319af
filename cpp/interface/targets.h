// Target machines, and what their code generators can take.

#ifndef LLVM_COMPAT_INTERFACE_TARGETS_H
#define LLVM_COMPAT_INTERFACE_TARGETS_H

#include "base.h"

LC_BEGIN_C

// target.cpp

enum { LC_RELOCATION_DEFAULT, LC_RELOCATION_STATIC, LC_RELOCATION_PIC, LC_RELOCATION_NO_PIC };
enum {
  LC_CODE_MODEL_DEFAULT,
  LC_CODE_MODEL_TINY,
  LC_CODE_MODEL_SMALL,
  LC_CODE_MODEL_KERNEL,
  LC_CODE_MODEL_MEDIUM,
  LC_CODE_MODEL_LARGE
};
typedef struct LcTargetOptions {
  LcStr triple;
  LcStr cpu;
  LcStr features;
  LcStr abi;
  uint32_t opt_level; // 0 to 3
  uint32_t relocation;
  uint32_t code_model;
  bool function_sections;
  bool verbose_assembly;
  bool detected; // LLVM named the CPU and the features, so they are not checked
  bool for_jit;
} LcTargetOptions;

void lc_targets_initialize(void);
// The triple of this process, which may not be that of LLVM's default target.
void lc_process_triple(LcSink text);
void lc_triple_normalize(LcStr triple, LcSink text);
// The canonical name of the triple's architecture.
void lc_triple_architecture(LcStr triple, LcSink text);
// Whether code for one triple runs on the other, as far as both say.
bool lc_triples_agree(LcStr first, LcStr second);
LLVMTargetMachineRef lc_target_create(const LcTargetOptions *options, LcSink error);
// Checks the CPUs that functions name in their attributes.
bool lc_target_accepts(LLVMTargetMachineRef machine, LLVMModuleRef module, LcSink error);
// Whether the machine neither keeps anything of this module, nor would apply to it what it kept of
// earlier ones.
bool lc_target_is_reusable(LLVMTargetMachineRef machine, LLVMModuleRef module);
// Contained. Clears `possible` if the target cannot write that kind of file. Errors that are not
// fatal go to the context.
uint32_t lc_target_emit(LLVMTargetMachineRef machine, LLVMModuleRef module, bool assembly,
                        bool *possible, LcSink bytes, LcSink error);

// target_limits.cpp

bool lc_target_can_express(LcStr triple, LLVMModuleRef module, LcSink error);

// survey.cpp

// About the values of the functions that a module defines.
typedef struct LcSurvey {
  uint64_t most_scalars;      // in one struct or array
  bool has_wide_divisions;    // too wide for the runtime library
  bool has_wide_conversions;  // between floats and integers of more than 128 bits
  bool has_half;
  bool has_bfloat;
  bool has_fp128_maths;       // which may become a call of the C library
  bool rounds_wide_to_bfloat; // from more than 64 bits
  bool rounds_int_to_bfloat;  // of more bits than a `float` keeps
} LcSurvey;
LcSurvey lc_module_survey(LLVMModuleRef module);

LC_END_C

#endif
