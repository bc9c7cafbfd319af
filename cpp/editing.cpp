// Moving and copying instructions, and the operand bundles of calls.

#include "bridge.h"

void lc_instruction_move(LLVMValueRef raw, const LcCursor *to, bool ahead_of_records) {
  Instruction *instruction = unwrap<Instruction>(raw);
  instruction->removeFromParent();
  if (ahead_of_records)
    compat::insertAheadOfRecords(instruction, unwrap(to->block), positionOf(to));
  else
    compat::insert(instruction, unwrap(to->block), positionOf(to));
}

LLVMValueRef lc_instruction_copy(LLVMValueRef instruction, LLVMBasicBlockRef block) {
  return wrap(compat::append(unwrap(block), unwrap<Instruction>(instruction)->clone()));
}

void lc_block_split(LLVMValueRef raw, LLVMBasicBlockRef rest) {
  Instruction *first = unwrap<Instruction>(raw);
  BasicBlock *block = first->getParent();
  compat::moveTail(*first, *unwrap(rest));
  compat::append(block, compat::branch(unwrap(rest)))->setDebugLoc(first->getDebugLoc());
}

bool lc_call_bundle(LLVMValueRef raw, uint32_t index, LcBundle *found) {
  CallBase *call = unwrap<CallBase>(raw);
  if (index >= call->getNumOperandBundles())
    return false;
  const CallBase::BundleOpInfo &bundle = call->bundle_op_info_begin()[index];
  *found = {borrow(bundle.Tag->getKey()), bundle.Begin, bundle.End};
  return true;
}

static LLVMValueRef rebuild(CallBase *old, ArrayRef<OperandBundleDef> bundles) {
  CallBase *call = CallBase::Create(old, bundles);
  compat::insert(call, old->getParent(), old->getIterator());
  call->copyMetadata(*old);
  call->takeName(old);
  old->replaceAllUsesWith(call);
  return wrap(call);
}

LLVMValueRef lc_call_with_bundle(LLVMValueRef call, LcStr tag, LcOperands operands) {
  SmallVector<OperandBundleDef, 2> bundles;
  unwrap<CallBase>(call)->getOperandBundlesAsDefs(bundles);
  bundles.emplace_back(view(tag).str(), ArrayRef<Value *>(unwrapAll(operands)));
  return rebuild(unwrap<CallBase>(call), bundles);
}

LLVMValueRef lc_call_without_bundles(LLVMValueRef call, LcStr tag) {
  SmallVector<OperandBundleDef, 2> bundles;
  unwrap<CallBase>(call)->getOperandBundlesAsDefs(bundles);
  erase_if(bundles, [&](const OperandBundleDef &bundle) { return bundle.getTag() == view(tag); });
  return rebuild(unwrap<CallBase>(call), bundles);
}
