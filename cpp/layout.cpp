// Data layouts, and whether another one would move anything in a module's memory.

#include "bridge.h"

#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

namespace {

class MoveFinder {
public:
  MoveFinder(const DataLayout &before, const DataLayout &after) : before(before), after(after) {}

  Type *search(const Module &module) {
    for (const GlobalValue &symbol : module.global_values())
      visit(&symbol);
    for (const Function &function : module) {
      visit(function.getAttributes());
      for (const Instruction &instruction : instructions(function))
        visit(&instruction);
    }
    while (!constants.empty())
      visit(constants.pop_back_val());
    return moved;
  }

private:
  void visit(const User *user) {
    if (auto *gep = dyn_cast<GEPOperator>(user))
      check(gep->getSourceElementType());
    else if (auto *variable = dyn_cast<GlobalVariable>(user))
      check(variable->getValueType());
    else if (auto *slot = dyn_cast<AllocaInst>(user))
      check(slot->getAllocatedType());
    else if (auto *call = dyn_cast<CallBase>(user))
      visit(call->getAttributes());
    else if (isa<LoadInst>(user))
      check(user->getType());
    else if (isa<StoreInst>(user))
      check(user->getOperand(0)->getType());
    for (const Value *operand : user->operand_values())
      if (isa_and_nonnull<ConstantExpr, ConstantAggregate>(operand) && seen.insert(operand).second)
        constants.push_back(cast<Constant>(operand));
  }

  void visit(AttributeList list) {
    for (AttributeSet set : list)
      for (Attribute attribute : set)
        if (attribute.isTypeAttribute() && attribute.getValueAsType())
          check(attribute.getValueAsType());
  }

  void check(Type *type) {
    if (moved || !seen.insert(type).second || !type->isSized())
      return;
    if (before.getTypeAllocSize(type) != after.getTypeAllocSize(type))
      moved = type;
    if (auto *record = dyn_cast<StructType>(type))
      for (unsigned i = 0; i < record->getNumElements(); ++i)
        if (before.getStructLayout(record)->getElementOffset(i) !=
            after.getStructLayout(record)->getElementOffset(i))
          moved = type;
    if (type->isAggregateType())
      for (Type *part : type->subtypes())
        check(part);
  }

  const DataLayout &before, &after;
  DenseSet<const void *> seen;
  SmallVector<const Constant *, 16> constants;
  Type *moved = nullptr;
};

} // namespace

bool lc_layout_is_valid(LcStr layout, LcSink error) {
  Expected<DataLayout> parsed = DataLayout::parse(view(layout));
  return parsed || report(error, toString(parsed.takeError()));
}

void lc_layout_upgraded(LLVMModuleRef module, LcSink text) {
  const Module &stated = *unwrap(module);
  put(text, UpgradeDataLayoutString(stated.getDataLayoutStr(), compat::tripleOf(stated)));
}

LLVMTypeRef lc_layout_first_moved(LLVMModuleRef module, LcStr layout) {
  DataLayout after(view(layout));
  return wrap(MoveFinder(unwrap(module)->getDataLayout(), after).search(*unwrap(module)));
}

void lc_layout_relax_accesses(LLVMModuleRef module, LcStr layout) {
  const DataLayout &before = unwrap(module)->getDataLayout(), after(view(layout));
  auto relax = [&](auto *access, Type *type) {
    Align lower = after.getABITypeAlign(type);
    // An atomic access below its size would become a call of a library.
    if (access->getAlign() == before.getABITypeAlign(type) && lower < access->getAlign() &&
        (!access->isAtomic() || type->isPointerTy()))
      access->setAlignment(lower);
  };
  for (Function &function : *unwrap(module))
    for (Instruction &instruction : instructions(function)) {
      if (auto *load = dyn_cast<LoadInst>(&instruction))
        relax(load, load->getType());
      else if (auto *store = dyn_cast<StoreInst>(&instruction))
        relax(store, store->getValueOperand()->getType());
      else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
        relax(update, update->getType());
      else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
        relax(exchange, exchange->getCompareOperand()->getType());
    }
}

uint32_t lc_layout_alloca_space(LLVMModuleRef module) {
  return unwrap(module)->getDataLayout().getAllocaAddrSpace();
}

uint32_t lc_layout_program_space(LLVMModuleRef module) {
  return unwrap(module)->getDataLayout().getProgramAddressSpace();
}

bool lc_layout_is_big_endian(LLVMModuleRef module) {
  return unwrap(module)->getDataLayout().isBigEndian();
}
