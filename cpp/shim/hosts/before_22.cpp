// What came in LLVM 22.

#include "../shim.h"

#include "llvm-c/OrcEE.h"
#include "llvm/ExecutionEngine/JITLink/JITLinkMemoryManager.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"

EXPORT Constant *SHIM(LLVMConstFPFromBits)(Type *type, const uint64_t *words) {
  APInt bits = wideNumber(type->getScalarSizeInBits(), words);
  return ConstantFP::get(type, APFloat(type->getScalarType()->getFltSemantics(), bits));
}

// The index is that of the successor, and the default is the first of those.
EXPORT Constant *SHIM(LLVMGetSwitchCaseValue)(SwitchInst *choice, unsigned index) {
  return (choice->case_begin() + (index - 1))->getCaseValue();
}

EXPORT void SHIM(LLVMSetSwitchCaseValue)(SwitchInst *choice, unsigned index, ConstantInt *value) {
  (choice->case_begin() + (index - 1))->setValue(value);
}

EXPORT Metadata *
SHIM(LLVMDIBuilderCreateFileWithChecksum)(DIBuilder *builder, const char *name, size_t nameLength,
                                          const char *folder, size_t folderLength, unsigned kind,
                                          const char *checksum, size_t checksumLength,
                                          const char *source, size_t sourceLength) {
  compat::Maybe<StringRef> text;
  if (sourceLength != 0)
    text = StringRef(source, sourceLength);
  DIFile::ChecksumInfo<StringRef> sum(DIFile::ChecksumKind(DIFile::CSK_MD5 + kind),
                                      {checksum, checksumLength});
  return builder->createFile({name, nameLength}, {folder, folderLength}, sum, text);
}

EXPORT void SHIM(LLVMGlobalAddDebugInfo)(GlobalVariable *global, DIGlobalVariableExpression *info) {
  global->addDebugInfo(info);
}

EXPORT LLVMErrorRef SHIM(LLVMOrcCreateObjectLinkingLayerWithInProcessMemoryManager)(
    orc::ObjectLayer **out, orc::ExecutionSession *session) {
  auto memory = jitlink::InProcessMemoryManager::Create();
  if (!memory)
    return wrap(memory.takeError());
  *out = new orc::ObjectLinkingLayer(*session, std::move(*memory));
  return nullptr;
}

EXPORT LLVMOrcObjectLayerRef
SHIM(LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManagerReserveAlloc)(
    LLVMOrcExecutionSessionRef session, LLVMBool) {
  return LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(session);
}
