// The positions of operands. In 21, every debug type got its size and its offset as operands 3 and
// 4. In 22, the values of a switch's cases ceased to be operands. In 23, the two targets of a
// branch changed places.

#include "shim.h"

namespace {

constexpr unsigned sizeOperand = 3, offsetOperand = 4;

MDNode *nodeIn(Value *value) {
  auto *wrapper = dyn_cast<MetadataAsValue>(value);
  return wrapper ? dyn_cast<MDNode>(wrapper->getMetadata()) : nullptr;
}

DIType *debugTypeIn(Value *value) { return dyn_cast_or_null<DIType>(nodeIn(value)); }

unsigned guestOperandCount(DIType *type) {
  // A composite type also gained a specification in 20, and a stride in 21.
  if (isa<DICompositeType>(type))
    return guest() < 20 ? 14 : guest() < 21 ? 15 : 18;
  return type->getNumOperands() - (host < 21 ? 0 : 2) + (guest() < 21 ? 0 : 2);
}

// Past the end for an operand that the host lacks.
unsigned hostIndex(MDNode *node, unsigned index) {
  if (!isa<DIType>(node) || index < sizeOperand || (guest() < 21) == (host < 21))
    return index;
  if (guest() < 21)
    return index + 2;
  return index > offsetOperand ? index - 2 : node->getNumOperands();
}

LLVMValueRef guestOperand(Value *wrapper, DIType *type, unsigned index) {
  if (unsigned position = hostIndex(type, index); position < type->getNumOperands())
    return ORIGINAL(LLVMGetOperand)(wrap(wrapper), position);
  Type *number = Type::getInt64Ty(type->getContext());
  if (index == sizeOperand && !isa<DISubroutineType>(type))
    return wrap(ConstantInt::get(number, type->getSizeInBits()));
  if (index == offsetOperand && isa<DIDerivedType, DICompositeType>(type))
    return wrap(ConstantInt::get(number, type->getOffsetInBits()));
  return nullptr;
}

// The address of a block had its function and the block, from 21 the block, and from 23 neither.
SmallVector<Value *, 2> guestOperands(BlockAddress &address) {
  SmallVector<Value *, 2> operands = {address.getFunction(), address.getBasicBlock()};
  operands.erase(operands.begin(), operands.begin() + (guest() >= 21) + (guest() >= 23));
  return operands;
}

SwitchInst *switchThatDiffers(Value *value) {
  return (guest() < 22) != (host < 22) ? dyn_cast<SwitchInst>(value) : nullptr;
}

// The condition and the default come first in both forms.
bool isCaseValue(Value *user, unsigned index) {
  return switchThatDiffers(user) && guest() < 22 && index >= 2 && index % 2 == 0;
}

auto caseAt(Value *user, unsigned index) {
  return *(cast<SwitchInst>(user)->case_begin() + (index / 2 - 1));
}

unsigned hostIndex(Value *user, unsigned index) {
  if ((guest() < 23) != (host < 23) && index != 0 && LLVMIsABranchInst(wrap(user)))
    return 3 - index;
  if (!switchThatDiffers(user) || index < 2)
    return index;
  return guest() < 22 ? index / 2 + 1 : index * 2 - 1;
}

} // namespace

EXPORT int SHIM(LLVMGetNumOperands, 20, 21, 22, 23)(Value *user) {
  if (auto *address = dyn_cast<BlockAddress>(user))
    return guestOperands(*address).size();
  if (DIType *type = debugTypeIn(user))
    return guestOperandCount(type);
  if (SwitchInst *choice = switchThatDiffers(user))
    return 2 + choice->getNumCases() * (guest() < 22 ? 2 : 1);
  return ORIGINAL(LLVMGetNumOperands)(wrap(user));
}

EXPORT LLVMValueRef SHIM(LLVMGetOperand, 20, 21, 22, 23)(Value *user, unsigned index) {
  if (auto *address = dyn_cast<BlockAddress>(user))
    return wrap(guestOperands(*address)[index]);
  if (DIType *type = debugTypeIn(user))
    return guestOperand(user, type, index);
  if (isCaseValue(user, index))
    return wrap(caseAt(user, index).getCaseValue());
  return ORIGINAL(LLVMGetOperand)(wrap(user), hostIndex(user, index));
}

EXPORT void SHIM(LLVMSetOperand, 22, 23)(User *user, unsigned index, Value *value) {
  if (isCaseValue(user, index))
    caseAt(user, index).setValue(cast<ConstantInt>(value));
  else
    user->setOperand(hostIndex(user, index), value);
}

EXPORT Use *SHIM(LLVMGetOperandUse, 22, 23)(User *user, unsigned index) {
  return isCaseValue(user, index) ? nullptr : &user->getOperandUse(hostIndex(user, index));
}

EXPORT unsigned SHIM(LLVMGetMDNodeNumOperands, 20, 21)(Value *node) {
  DIType *type = debugTypeIn(node);
  return type ? guestOperandCount(type) : ORIGINAL(LLVMGetMDNodeNumOperands)(wrap(node));
}

EXPORT void SHIM(LLVMGetMDNodeOperands, 20, 21)(Value *node, LLVMValueRef *out) {
  DIType *type = debugTypeIn(node);
  if (!type)
    return ORIGINAL(LLVMGetMDNodeOperands)(wrap(node), out);
  for (unsigned index = 0; index < guestOperandCount(type); ++index)
    out[index] = guestOperand(node, type, index);
}

EXPORT void SHIM(LLVMReplaceMDNodeOperandWith, >=17, 20, 21)(Value *wrapper, unsigned index,
                                                             Metadata *replacement) {
  MDNode *node = nodeIn(wrapper);
  if (hostIndex(node, index) >= node->getNumOperands())
    lc_stop(THIS_FUNCTION, "on the host, this field of a debug type is no operand");
  node->replaceOperandWith(hostIndex(node, index), replacement);
}
