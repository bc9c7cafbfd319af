// What LLVM 19 took away or changed, apart from debug records.

#include "../shim.h"

#include "llvm-c/Orc.h"
#include "llvm/ExecutionEngine/Orc/Core.h"
#include "llvm/IR/ConstantFold.h"

#include <mutex>

namespace {

// The guest states what symbols depend on one by one, and the host takes it all when they are
// emitted. An empty `symbol` stands for every symbol.
struct Dependency {
  std::string symbol;
  orc::JITDylib *library;
  std::string needed;
};

class PendingDependencies {
  std::mutex lock;
  DenseMap<void *, std::vector<Dependency>> pending;

public:
  static PendingDependencies &get() {
    static auto *const instance = new PendingDependencies;
    return *instance;
  }

  void add(void *work, const std::string &symbol, ArrayRef<LLVMOrcCDependenceMapPair> pairs) {
    std::lock_guard guard(lock);
    for (auto [library, names] : pairs)
      for (const std::string &name : takeSymbols(names))
        pending[work].push_back({symbol, reinterpret_cast<orc::JITDylib *>(library), name});
  }

  std::vector<Dependency> take(void *work) {
    std::lock_guard guard(lock);
    std::vector<Dependency> taken = std::move(pending[work]);
    pending.erase(work);
    return taken;
  }
};

} // namespace

BINARY_CONSTANT(SHIM(LLVMConstShl), Shl)

// The predicates have the same numbers in C and C++.
EXPORT Constant *SHIM(LLVMConstFCmp)(CmpInst::Predicate predicate, Constant *left,
                                     Constant *right) {
  return required(THIS_FUNCTION, ConstantFoldCompareInstruction(predicate, left, right));
}

EXPORT Constant *SHIM(LLVMConstICmp)(CmpInst::Predicate predicate, Constant *left,
                                     Constant *right) {
  return required(THIS_FUNCTION, ConstantFoldCompareInstruction(predicate, left, right));
}

EXPORT LLVMAttributeRef SHIM(LLVMCreateConstantRangeAttribute, 20, 21, 22, 23)(
    LLVMContext *context, unsigned kind, unsigned bits, const uint64_t *lower,
    const uint64_t *upper) {
  return wrap(Attribute::get(*context, Attribute::getAttrKindFromName(guestAttributeName(kind)),
                             ConstantRange(wideNumber(bits, lower), wideNumber(bits, upper))));
}

EXPORT void SHIM(LLVMOrcMaterializationResponsibilityAddDependencies)(
    void *work, LLVMOrcSymbolStringPoolEntryRef symbol, LLVMOrcCDependenceMapPairs pairs,
    size_t count) {
  PendingDependencies::get().add(work, takeSymbols({&symbol, 1})[0], {pairs, count});
}

EXPORT void SHIM(LLVMOrcMaterializationResponsibilityAddDependenciesForAll)(
    void *work, LLVMOrcCDependenceMapPairs pairs, size_t count) {
  PendingDependencies::get().add(work, "", {pairs, count});
}

EXPORT LLVMErrorRef
SHIM(LLVMOrcMaterializationResponsibilityNotifyEmitted)(orc::MaterializationResponsibility *work) {
  std::vector<Dependency> dependencies = PendingDependencies::get().take(work);
  std::vector<orc::SymbolDependenceGroup> groups;
  for (const auto &[symbol, flags] : work->getSymbols()) {
    orc::SymbolDependenceGroup group;
    group.Symbols.insert(symbol);
    for (const Dependency &row : dependencies)
      if (row.symbol.empty() || row.symbol == *symbol)
        group.Dependencies[row.library].insert(work->getExecutionSession().intern(row.needed));
    if (!group.Dependencies.empty())
      groups.push_back(std::move(group));
  }
  return wrap(work->notifyEmitted(groups));
}

EXPORT void
SHIM(LLVMOrcDisposeMaterializationResponsibility)(orc::MaterializationResponsibility *work) {
  PendingDependencies::get().take(work);
  delete work;
}
