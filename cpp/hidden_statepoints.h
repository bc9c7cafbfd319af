// A verifier that reads a statepoint's signature from the pointee of its target crashes on an
// opaque pointer. For that one, the intrinsics of statepoints have other names while it runs. Such
// a module is verified again as a typed one before passes or code generation see it.
//
// Every host's printer follows a relocation at a landing pad back to its statepoint, and crashes if
// an edit has changed the way there. They then have those other names while it runs.

#ifndef LLVM_COMPAT_HIDDEN_STATEPOINTS_H
#define LLVM_COMPAT_HIDDEN_STATEPOINTS_H

#include "bridge.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ValueHandle.h"

inline bool isLostRelocation(const Value *value) {
  auto *call = dyn_cast<CallInst>(value);
  if (!call || call->getIntrinsicID() != Intrinsic::experimental_gc_relocate || call->arg_empty())
    return false;
  auto *pad = dyn_cast<LandingPadInst>(call->getArgOperand(0));
  if (!pad)
    return false;
  const BasicBlock *from = pad->getParent()->getUniquePredecessor();
  auto *invoke = from && !from->empty() ? dyn_cast<InvokeInst>(&from->back()) : nullptr;
  if (!invoke || invoke->getIntrinsicID() != Intrinsic::experimental_gc_statepoint)
    return true;
  auto live = invoke->getOperandBundle(LLVMContext::OB_gc_live);
  return any_of(drop_begin(call->args()), [&](const Value *index) {
    auto *number = dyn_cast<ConstantInt>(index);
    return !number || number->uge(live ? live->Inputs.size() : invoke->arg_size());
  });
}

inline bool hasLostRelocation(const Function &function) {
  return function.hasPersonalityFn() && any_of(instructions(function), [](const Instruction &next) {
           return isLostRelocation(&next);
         });
}

// The first function that has one.
inline const Function *findLostRelocation(const Module &module) {
  for (const Function &function : module)
    if (function.getIntrinsicID() == Intrinsic::experimental_gc_relocate)
      for (const User *user : function.users())
        if (isLostRelocation(user))
          return cast<Instruction>(user)->getFunction();
  return nullptr;
}

inline bool reportLostRelocation(const Function &function, LcSink error) {
  return report(error, "in `" + function.getName() +
                           "`, a landing pad with a `gc.relocate` is not that of its statepoint alone");
}

class HiddenStatepoints {
public:
  enum Reader { Verifier, Printer };

  explicit HiddenStatepoints(Module &module, Reader reader = Verifier) {
    if (reader == Printer ? findLostRelocation(module) != nullptr
                          : compat::verifierCrashesOnStatepoints(module.getContext()))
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
