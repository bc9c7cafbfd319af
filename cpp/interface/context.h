// Contexts, what they report, and how a contained call ends.

#ifndef LLVM_COMPAT_INTERFACE_CONTEXT_H
#define LLVM_COMPAT_INTERFACE_CONTEXT_H

#include "base.h"

LC_BEGIN_C

// context.cpp

LLVMContextRef lc_context_create(bool opaque_pointers);
void lc_context_dispose(LLVMContextRef context);
// Chooses the passes whose remarks are recorded. `*` stands for all.
void lc_context_set_remarks(LLVMContextRef context, const LcStr *passes, size_t len);
void lc_context_copy_remarks(LLVMContextRef to, LLVMContextRef from);
// The last three are remarks.
enum {
  LC_REPORTED_ERROR,
  LC_REPORTED_WARNING,
  LC_REPORTED_PASSED,
  LC_REPORTED_MISSED,
  LC_REPORTED_ANALYSIS
};
// A string is empty where it does not apply.
typedef struct LcDiagnostic {
  uint32_t kind;
  LcStr text;
  uint64_t cookie; // that of the inline assembly at fault, or 0
  LcStr function;
  LcStr file;
  uint32_t line;
  uint32_t column;
  LcStr pass;
  LcStr name;
  const LcStr *arguments; // each key, then its value
  size_t argument_words;
} LcDiagnostic;
// Hands over what LLVM reported since the last call.
void lc_context_take_diagnostics(LLVMContextRef context, void *state,
                                 void (*take)(void *state, const LcDiagnostic *diagnostic));

// contain.cpp

// How a contained call ended. Unless it was well, the cause is in its `error` sink, and what it was
// changing must be neither used nor freed. After a fatal error a target machine may still be freed.
enum { LC_ENDED_WELL, LC_ENDED_FATALLY, LC_ENDED_IN_CRASH };

// originals.cpp

// The host's C function of this name if a shim has replaced it. Otherwise it may be null.
void *lc_original_function(const char *name);

LC_END_C

#endif
