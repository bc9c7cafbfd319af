// What came in LLVM 19, apart from debug records.

#include "../shim.h"

#include "llvm-c/Orc.h"
#include "llvm/ExecutionEngine/Orc/Core.h"

namespace {

// The members of `LLVMGEPNoWrapFlags`. The first implies the second.
constexpr unsigned inBounds = 1, noUnsignedSignedWrap = 2;

struct DependenceGroup {
  LLVMOrcCSymbolsList symbols;
  LLVMOrcCDependenceMapPairs dependencies;
  size_t dependencyCount;
};

} // namespace

EXPORT Value *SHIM(LLVMBuildCallBr)(Builder *builder, FunctionType *type, Value *callee,
                                    BasicBlock *usual, BasicBlock **others, unsigned otherCount,
                                    Value **arguments, unsigned count, OperandBundleDef **bundles,
                                    unsigned bundleCount, const char *name) {
  return builder->CreateCallBr(type, callee, usual, {others, otherCount}, {arguments, count},
                               copyBundles(bundles, bundleCount), name);
}

EXPORT BasicBlock *SHIM(LLVMGetCallBrDefaultDest)(CallBrInst *call) {
  return call->getDefaultDest();
}

EXPORT BasicBlock *SHIM(LLVMGetCallBrIndirectDest)(CallBrInst *call, unsigned index) {
  return call->getIndirectDest(index);
}

EXPORT unsigned SHIM(LLVMGetCallBrNumIndirectDests)(CallBrInst *call) {
  return call->getNumIndirectDests();
}

EXPORT Value *SHIM(LLVMBuildGEPWithNoWrapFlags)(Builder *builder, Type *type, Value *pointer,
                                                Value **indices, unsigned count, const char *name,
                                                unsigned flags) {
  return builder->CreateGEP(type, pointer, {indices, count}, name, flags & inBounds);
}

EXPORT Constant *SHIM(LLVMConstGEPWithNoWrapFlags)(Type *type, Constant *pointer,
                                                   Constant **indices, unsigned count,
                                                   unsigned flags) {
  return ConstantExpr::getGetElementPtr(type, pointer, ArrayRef<Constant *>(indices, count),
                                        flags & inBounds);
}

EXPORT unsigned SHIM(LLVMGEPGetNoWrapFlags)(GEPOperator *address) {
  return address->isInBounds() ? inBounds | noUnsignedSignedWrap : 0;
}

EXPORT void SHIM(LLVMGEPSetNoWrapFlags)(GetElementPtrInst *address, unsigned flags) {
  address->setIsInBounds(flags & inBounds);
}

EXPORT Constant *SHIM(LLVMConstStringInContext2)(LLVMContext *context, const char *text,
                                                 size_t length, LLVMBool omitsNull) {
  return ConstantDataArray::getString(*context, {text, length}, !omitsNull);
}

// A range is a hint, and the C API has no way to read it back.
EXPORT LLVMAttributeRef SHIM(LLVMCreateConstantRangeAttribute)(LLVMContext *context, unsigned kind,
                                                               unsigned bits, const uint64_t *lower,
                                                               const uint64_t *upper) {
  auto spell = [=](const uint64_t *words) { return toString(wideNumber(bits, words), 10, true); };
  return wrap(standIn(*context, guestAttributeName(kind), spell(lower) + "," + spell(upper)));
}

EXPORT BasicBlock *SHIM(LLVMGetBlockAddressBasicBlock)(BlockAddress *address) {
  return address->getBasicBlock();
}

EXPORT Function *SHIM(LLVMGetBlockAddressFunction)(BlockAddress *address) {
  return address->getFunction();
}

EXPORT Constant *SHIM(LLVMGetPrefixData)(Function *function) { return function->getPrefixData(); }
EXPORT LLVMBool SHIM(LLVMHasPrefixData)(Function *function) { return function->hasPrefixData(); }

EXPORT void SHIM(LLVMSetPrefixData)(Function *function, Constant *data) {
  function->setPrefixData(data);
}

EXPORT Constant *SHIM(LLVMGetPrologueData)(Function *function) {
  return function->getPrologueData();
}

EXPORT LLVMBool SHIM(LLVMHasPrologueData)(Function *function) {
  return function->hasPrologueData();
}

EXPORT void SHIM(LLVMSetPrologueData)(Function *function, Constant *data) {
  function->setPrologueData(data);
}

// No value of the host's is one.
EXPORT Value *SHIM(LLVMIsAConstantPtrAuth)(Value *) { return nullptr; }

EXPORT LLVMErrorRef SHIM(LLVMOrcMaterializationResponsibilityNotifyEmitted)(
    orc::MaterializationResponsibility *work, DependenceGroup *groups, size_t count) {
  orc::ExecutionSession &session = work->getExecutionSession();
  for (DependenceGroup &group : MutableArrayRef<DependenceGroup>(groups, count)) {
    orc::SymbolDependenceMap needed;
    for (size_t index = 0; index < group.dependencyCount; ++index) {
      auto [library, names] = group.dependencies[index];
      for (const std::string &name : takeSymbols(names))
        needed[reinterpret_cast<orc::JITDylib *>(library)].insert(session.intern(name));
    }
    for (const std::string &name : takeSymbols(group.symbols))
      work->addDependencies(session.intern(name), needed);
  }
  return wrap(work->notifyEmitted());
}
