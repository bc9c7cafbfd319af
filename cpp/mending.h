// Small changes to a module just before code generation.

#ifndef LLVM_COMPAT_MENDING_H
#define LLVM_COMPAT_MENDING_H

#include "bridge.h"

inline bool isFeature(const MCSubtargetInfo &info, StringRef name) {
  return any_of(compat::knownFeatures(info),
                [&](const auto &known) { return name == compat::nameOf(known); });
}

void mendForCodeGeneration(const TargetMachine &machine, Module &module);

#endif
