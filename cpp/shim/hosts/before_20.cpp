// What came in LLVM 20.

#include "../shim.h"

EXPORT void SHIM(LLVMCantFail)(LLVMErrorRef error) { cantFail(unwrap(error)); }
EXPORT LLVMContext *SHIM(LLVMGetBuilderContext)(Builder *builder) { return &builder->getContext(); }
EXPORT LLVMContext *SHIM(LLVMGetValueContext)(Value *value) { return &value->getContext(); }

EXPORT GlobalVariable *SHIM(LLVMGetNamedGlobalWithLength)(Module *module, const char *name,
                                                          size_t length) {
  return module->getNamedGlobal({name, length});
}

// Atomics

EXPORT unsigned SHIM(LLVMGetSyncScopeID)(LLVMContext *context, const char *name, size_t length) {
  return context->getOrInsertSyncScopeID({name, length});
}

EXPORT LLVMBool SHIM(LLVMIsAtomic)(Instruction *instruction) { return instruction->isAtomic(); }

EXPORT unsigned SHIM(LLVMGetAtomicSyncScopeID)(Instruction *instruction) {
  return *getAtomicSyncScopeID(instruction);
}

EXPORT void SHIM(LLVMSetAtomicSyncScopeID)(Instruction *instruction, unsigned scope) {
  setScope(*instruction, scope);
}

EXPORT Value *SHIM(LLVMBuildAtomicCmpXchgSyncScope)(Builder *builder, Value *pointer,
                                                    Value *expected, Value *replacement,
                                                    unsigned success, unsigned failure,
                                                    unsigned scope) {
  return builder->CreateAtomicCmpXchg(pointer, expected, replacement, MaybeAlign(),
                                      AtomicOrdering(success), AtomicOrdering(failure), scope);
}

EXPORT Value *SHIM(LLVMBuildFenceSyncScope)(Builder *builder, unsigned ordering, unsigned scope,
                                            const char *name) {
  return builder->CreateFence(AtomicOrdering(ordering), scope, name);
}

// Debug info

EXPORT Metadata *SHIM(LLVMDIBuilderCreateLabel)(DIBuilder *builder, DIScope *scope,
                                                const char *name, size_t length, DIFile *file,
                                                unsigned line, LLVMBool isKept) {
  return builder->createLabel(scope, {name, length}, file, line, isKept);
}

EXPORT Metadata *SHIM(LLVMDIBuilderCreateObjectPointerType)(DIBuilder *builder, DIType *type,
                                                            LLVMBool isImplicit) {
  if (isImplicit || type->isObjectPointer())
    return builder->createObjectPointerType(type);
  return MDNode::replaceWithUniqued(
      type->cloneWithFlags(type->getFlags() | DINode::FlagObjectPointer));
}
