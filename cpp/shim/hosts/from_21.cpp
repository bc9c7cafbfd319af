// What LLVM 21 took away.

#include "../shim.h"

#include "llvm/ExecutionEngine/Orc/ThreadSafeModule.h"
#include "llvm/IR/AutoUpgrade.h"

namespace {

void upgradeKernelAnnotations(Module &module) { UpgradeNVVMAnnotations(module); }

} // namespace

BINARY_CONSTANT(SHIM(LLVMConstMul), Mul)
BINARY_CONSTANT(SHIM(LLVMConstNSWMul), Mul)
BINARY_CONSTANT(SHIM(LLVMConstNUWMul), Mul)

EXPORT LLVMContext *SHIM(LLVMOrcThreadSafeContextGetContext)(orc::ThreadSafeContext *shared) {
  return shared->withContextDo([](LLVMContext *context) { return context; });
}
