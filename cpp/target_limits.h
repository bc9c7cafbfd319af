// The parts of `lc_target_can_express` that have files of their own.

#ifndef LLVM_COMPAT_TARGET_LIMITS_H
#define LLVM_COMPAT_TARGET_LIMITS_H

#include "bridge.h"

#include "llvm/IR/DebugInfoMetadata.h"

// What the target lacks for a defined function, or null.
const char *faultOfCode(const Triple &triple, const Function &function);

// An unnamed struct or union that leads back to itself, or null.
const DIType *findUnnamedCycle(const Module &module);

#endif
