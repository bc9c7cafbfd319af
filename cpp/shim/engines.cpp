// Modules on their way into a JIT.

#include "shim.h"

#include "llvm-c/ExecutionEngine.h"
#include "llvm-c/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/ThreadSafeModule.h"
#include "llvm/IR/TypeFinder.h"

namespace {

// A JIT takes only its own data layout, and the guest's is spelled otherwise. If a field would
// move, the module keeps its layout, and the JIT refuses it.
void prepareForJit(Module &module, const DataLayout &wanted) {
  markFunctions(module);
  const DataLayout &stated = module.getDataLayout();
  if (stated.isDefault() || stated == wanted || stated.isBigEndian() != wanted.isBigEndian() ||
      stated.getPointerSize() != wanted.getPointerSize())
    return;
  TypeFinder structs;
  structs.run(module, false);
  auto staysPut = [&](StructType *type) {
    if (!type->isSized())
      return true;
    const StructLayout *before = stated.getStructLayout(type),
                       *after = wanted.getStructLayout(type);
    return before->getSizeInBytes() == after->getSizeInBytes() &&
           before->getMemberOffsets() == after->getMemberOffsets();
  };
  if (all_of(structs, staysPut))
    module.setDataLayout(wanted);
}

void prepareForJit(LLVMOrcThreadSafeModuleRef shared, LLVMOrcLLJITRef jit) {
  reinterpret_cast<orc::ThreadSafeModule *>(shared)->withModuleDo([=](Module &module) {
    prepareForJit(module, DataLayout(LLVMOrcLLJITGetDataLayoutStr(jit)));
  });
}

// An engine compiles nothing until it is asked for an address.
LLVMBool prepareForEngine(LLVMBool failed, LLVMExecutionEngineRef *engine, Module *module) {
  if (!failed)
    prepareForJit(*module,
                  *reinterpret_cast<DataLayout *>(LLVMGetExecutionEngineTargetData(*engine)));
  return failed;
}

} // namespace

EXPORT LLVMBool SHIM(LLVMCreateExecutionEngineForModule)(LLVMExecutionEngineRef *engine,
                                                         Module *module, char **error) {
  return prepareForEngine(ORIGINAL(LLVMCreateExecutionEngineForModule)(engine, wrap(module), error),
                          engine, module);
}

EXPORT LLVMBool SHIM(LLVMCreateJITCompilerForModule)(LLVMExecutionEngineRef *engine, Module *module,
                                                     unsigned level, char **error) {
  return prepareForEngine(
      ORIGINAL(LLVMCreateJITCompilerForModule)(engine, wrap(module), level, error), engine, module);
}

EXPORT LLVMBool SHIM(LLVMCreateMCJITCompilerForModule)(LLVMExecutionEngineRef *engine,
                                                       Module *module,
                                                       LLVMMCJITCompilerOptions *options,
                                                       size_t size, char **error) {
  return prepareForEngine(
      ORIGINAL(LLVMCreateMCJITCompilerForModule)(engine, wrap(module), options, size, error),
      engine, module);
}

EXPORT void SHIM(LLVMAddModule)(LLVMExecutionEngineRef engine, Module *module) {
  prepareForEngine(false, &engine, module);
  ORIGINAL(LLVMAddModule)(engine, wrap(module));
}

EXPORT LLVMErrorRef SHIM(LLVMOrcLLJITAddLLVMIRModule)(LLVMOrcLLJITRef jit,
                                                      LLVMOrcJITDylibRef library,
                                                      LLVMOrcThreadSafeModuleRef module) {
  prepareForJit(module, jit);
  return ORIGINAL(LLVMOrcLLJITAddLLVMIRModule)(jit, library, module);
}

EXPORT LLVMErrorRef SHIM(LLVMOrcLLJITAddLLVMIRModuleWithRT)(LLVMOrcLLJITRef jit,
                                                            LLVMOrcResourceTrackerRef tracker,
                                                            LLVMOrcThreadSafeModuleRef module) {
  prepareForJit(module, jit);
  return ORIGINAL(LLVMOrcLLJITAddLLVMIRModuleWithRT)(jit, tracker, module);
}
