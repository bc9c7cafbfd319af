// What code generation would silently take out of a funclet.

#include "bridge.h"

// `pad` is null for the function's own code.
static bool fitsFunclet(const Instruction &instruction, const Value *pad) {
  if (isa<ReturnInst>(instruction))
    return !pad;
  if (isa<CatchReturnInst, CleanupReturnInst>(instruction))
    return instruction.getOperand(0) == pad;
  auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || call->isInlineAsm())
    return true;
  auto *callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCasts());
  if (callee && callee->isIntrinsic() && call->doesNotThrow())
    return true;
  auto bundle = call->getOperandBundle(LLVMContext::OB_funclet);
  return (bundle ? bundle->Inputs.front().get() : nullptr) == pad;
}

LLVMValueRef lc_function_stray_from_funclet(LLVMValueRef raw) {
  Function &function = *unwrap<Function>(raw);
  if (!function.hasPersonalityFn() ||
      !isScopedEHPersonality(classifyEHPersonality(function.getPersonalityFn())) ||
      any_of(function, [](const BasicBlock &block) { return block.isLandingPad(); }))
    return nullptr;
  auto colours = colorEHFunclets(function);
  for (BasicBlock &block : function) {
    SmallVector<const Value *, 2> pads;
    for (BasicBlock *head : colours[&block]) {
      auto first = find_if(*head, [](Instruction &next) { return !isa<PHINode>(next); });
      pads.push_back(dyn_cast<FuncletPadInst>(&*first));
    }
    // A block that several funclets share is copied for each, and one that none reaches goes.
    for (Instruction &instruction : block) {
      auto fits = [&](const Value *pad) { return fitsFunclet(instruction, pad); };
      if (!pads.empty() && none_of(pads, fits))
        return wrap(&instruction);
    }
  }
  return nullptr;
}
