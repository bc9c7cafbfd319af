// A verifier that reads a statepoint's signature from the pointee of its target crashes on an
// opaque pointer. For that one, the intrinsics of statepoints have other names while it runs. Such
// a module is verified again as a typed one before passes or code generation see it.

#ifndef LLVM_COMPAT_HIDDEN_STATEPOINTS_H
#define LLVM_COMPAT_HIDDEN_STATEPOINTS_H

#include "bridge.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ValueHandle.h"

class HiddenStatepoints {
public:
  explicit HiddenStatepoints(Module &module) {
    if (compat::verifierCrashesOnStatepoints(module.getContext()))
      for (Function &function : module)
        hide(&function);
  }

  explicit HiddenStatepoints(Function &function) {
    if (compat::verifierCrashesOnStatepoints(function.getContext()))
      for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallBase>(&instruction))
          hide(dyn_cast<Function>(call->getCalledOperand()));
  }

  ~HiddenStatepoints() {
    for (auto &[function, name] : hidden)
      if (function)
        function->setName(name);
  }

private:
  void hide(Function *function) {
    const Intrinsic::ID ids[] = {Intrinsic::experimental_gc_statepoint,
                                 Intrinsic::experimental_gc_result,
                                 Intrinsic::experimental_gc_relocate};
    if (!function || !is_contained(ids, function->getIntrinsicID()))
      return;
    hidden.emplace_back(function, function->getName().str());
    function->setName("llvm.hidden." + hidden.back().second);
  }

  SmallVector<std::pair<WeakVH, std::string>, 0> hidden;
};

#endif
