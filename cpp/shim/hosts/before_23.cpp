// What came in LLVM 23.

#include "../shim.h"

namespace {

void registerLostPasses(PassBuilder &) {}

} // namespace

EXPORT LLVMAttributeRef SHIM(LLVMCreateDenormalFPEnvAttribute)(LLVMContext *context,
                                                               unsigned results, unsigned operands,
                                                               unsigned floatResults,
                                                               unsigned floatOperands) {
  unsigned bits = results | operands << 2 | floatResults << 4 | floatOperands << 6;
  return wrap(standIn(*context, "denormal_fpenv", std::to_string(bits)));
}

EXPORT Value *SHIM(LLVMIsACondBrInst)(Value *value) {
  auto *branch = dyn_cast_or_null<BranchInst>(value);
  return branch && branch->isConditional() ? value : nullptr;
}

EXPORT Value *SHIM(LLVMIsAUncondBrInst)(Value *value) {
  auto *branch = dyn_cast_or_null<BranchInst>(value);
  return branch && branch->isUnconditional() ? value : nullptr;
}

// No value of the host's is one.
EXPORT Value *SHIM(LLVMIsAConstantByte)(Value *) { return nullptr; }
