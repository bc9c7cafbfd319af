// What LLVM 15 took away or changed.

#include "../shim.h"

#include "llvm-c/Orc.h"
#include "llvm/IR/ConstantFold.h"

BINARY_CONSTANT(SHIM(LLVMConstExactSDiv), SDiv)
BINARY_CONSTANT(SHIM(LLVMConstExactUDiv), UDiv)
BINARY_CONSTANT(SHIM(LLVMConstFAdd), FAdd)
BINARY_CONSTANT(SHIM(LLVMConstFDiv), FDiv)
BINARY_CONSTANT(SHIM(LLVMConstFMul), FMul)
BINARY_CONSTANT(SHIM(LLVMConstFRem), FRem)
BINARY_CONSTANT(SHIM(LLVMConstFSub), FSub)
BINARY_CONSTANT(SHIM(LLVMConstSDiv), SDiv)
BINARY_CONSTANT(SHIM(LLVMConstSRem), SRem)
BINARY_CONSTANT(SHIM(LLVMConstUDiv), UDiv)
BINARY_CONSTANT(SHIM(LLVMConstURem), URem)

EXPORT Constant *SHIM(LLVMConstExtractValue)(Constant *aggregate, unsigned *path, unsigned count) {
  return required(THIS_FUNCTION, ConstantFoldExtractValueInstruction(aggregate, {path, count}));
}

EXPORT Constant *SHIM(LLVMConstInsertValue)(Constant *aggregate, Constant *element, unsigned *path,
                                            unsigned count) {
  return required(THIS_FUNCTION,
                  ConstantFoldInsertValueInstruction(aggregate, element, {path, count}));
}

MODULE_PASS(SHIM(LLVMAddArgumentPromotionPass), "cgscc(argpromotion)")
FUNCTION_PASS(SHIM(LLVMAddCoroElidePass), "coro-elide")
MODULE_PASS(SHIM(LLVMAddCoroSplitPass), "cgscc(coro-split)")
FUNCTION_PASS(SHIM(LLVMAddLoopUnswitchPass), "loop-mssa(simple-loop-unswitch<nontrivial>)")

EXPORT void SHIM(LLVMAddCoroCleanupPass)(legacy::PassManagerBase *manager) {
  addCoroutinePass(*manager, "coro-cleanup");
}

EXPORT void SHIM(LLVMAddCoroEarlyPass)(legacy::PassManagerBase *manager) {
  addCoroutinePass(*manager, "coro-early");
}

EXPORT LLVMOrcDefinitionGeneratorRef SHIM(LLVMOrcCreateCustomCAPIDefinitionGenerator)(
    LLVMOrcCAPIDefinitionGeneratorTryToGenerateFunction generate, void *state) {
  return ORIGINAL(LLVMOrcCreateCustomCAPIDefinitionGenerator)(generate, state, nullptr);
}
