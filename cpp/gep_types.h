// With opaque pointers, LLVM 14's bitcode writer does not number the type that a constant GEP steps
// over, unless an instruction uses the GEP. It then writes a random number, which crashes a reader.

#ifndef LLVM_COMPAT_GEP_TYPES_H
#define LLVM_COMPAT_GEP_TYPES_H

#include "bridge.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Operator.h"

// The metadata list that mentions such types while the module is written.
constexpr StringRef gepTypeList = "llvm_compat.gep_types";

inline void forgetGepTypes(Module &module) {
  if (NamedMDNode *list = module.getNamedMetadata(gepTypeList))
    module.eraseNamedMetadata(list);
}

inline void mentionGepTypes(Module &module) {
  if (!compat::writerForgetsGepTypes(module.getContext()))
    return;
  SetVector<Type *> types;
  SetVector<const User *> constants;
  for (const GlobalValue &symbol : module.global_values()) {
    types.insert(symbol.getValueType());
    constants.insert(&symbol);
    for (const User *user : symbol.users())
      if (isa<ConstantExpr>(user) && user->isUsedByMetadata())
        constants.insert(user);
  }
  // The writer numbers the types of symbols, and their parts.
  for (size_t i = 0; i < types.size(); ++i)
    for (Type *part : types[i]->subtypes())
      types.insert(part);
  SmallVector<Metadata *, 4> mentions;
  for (size_t i = 0; i < constants.size(); ++i) {
    auto *gep = dyn_cast<GEPOperator>(constants[i]);
    if (gep && types.insert(gep->getSourceElementType()))
      mentions.push_back(ConstantAsMetadata::get(UndefValue::get(gep->getSourceElementType())));
    for (const Value *operand : constants[i]->operand_values())
      if (isa<ConstantExpr, ConstantAggregate>(operand))
        constants.insert(cast<User>(operand));
  }
  if (!mentions.empty())
    module.getOrInsertNamedMetadata(gepTypeList)
        ->addOperand(MDNode::get(module.getContext(), mentions));
}

#endif
