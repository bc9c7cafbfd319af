// Reading and editing instructions and blocks.

#include "bridge.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"

LcStr lc_instruction_opcode(LLVMValueRef instruction) {
  return borrow(unwrap<Instruction>(instruction)->getOpcodeName());
}

LLVMTypeRef lc_instruction_stated_type(LLVMValueRef instruction) {
  if (auto *slot = dyn_cast<AllocaInst>(unwrap(instruction)))
    return wrap(slot->getAllocatedType());
  if (auto *gep = dyn_cast<GetElementPtrInst>(unwrap(instruction)))
    return wrap(gep->getSourceElementType());
  auto *call = dyn_cast<CallBase>(unwrap(instruction));
  return call ? wrap(call->getFunctionType()) : nullptr;
}

bool lc_operand_is_fixed(LLVMValueRef raw, uint32_t index) {
  const Instruction *instruction = unwrap<Instruction>(raw);
  if (auto *call = dyn_cast<CallBase>(instruction)) {
    if (index < call->arg_size())
      return call->paramHasAttr(index, Attribute::ImmArg) ||
             (call->getIntrinsicID() == Intrinsic::experimental_gc_statepoint &&
              (index == 2 || index + 2 >= call->arg_size())); // its target, and two zeros
    if (call->isBundleOperand(index))
      return false;
    const Function *callee = call->getCalledFunction();
    return call->isInlineAsm() || (callee && callee->isIntrinsic());
  }
  if (isa<GetElementPtrInst>(instruction))
    return index > 0 && std::next(gep_type_begin(instruction), index - 1).isStruct();
  return isa<LandingPadInst>(instruction);
}

// Calls `action` with the instruction as the first of the classes that it belongs to.
template <typename... Classes, typename Action> static bool as(Value *value, Action action) {
  return ((isa<Classes>(value) && (action(*cast<Classes>(value)), true)) || ...);
}

// Later hosts allow these flags on more instructions than the oldest does.
static bool canWrap(const Value *value) {
  return isa<BinaryOperator>(value) && isa<OverflowingBinaryOperator>(value);
}
static bool hasFastMath(const Value *value) {
  return isa<FPMathOperator>(value) && !isa<CastInst>(value) && !value->getType()->isStructTy();
}

// Whether the newest host lets the instruction have this one of the flags that came late.
static bool takesLateFlag(const Instruction &instruction, uint32_t flag) {
  switch (flag) {
  case LC_FLAG_NON_NEGATIVE: return isa<ZExtInst, UIToFPInst>(instruction);
  case LC_FLAG_DISJOINT: return instruction.getOpcode() == Instruction::Or;
  default: return isa<ICmpInst>(instruction);
  }
}

struct FastMathBit {
  bool (FastMathFlags::*get)() const;
  void (FastMathFlags::*set)(bool);
};
static constexpr FastMathBit fastMathBits[] = {
    {&FastMathFlags::allowReassoc, &FastMathFlags::setAllowReassoc},
    {&FastMathFlags::noNaNs, &FastMathFlags::setNoNaNs},
    {&FastMathFlags::noInfs, &FastMathFlags::setNoInfs},
    {&FastMathFlags::noSignedZeros, &FastMathFlags::setNoSignedZeros},
    {&FastMathFlags::allowReciprocal, &FastMathFlags::setAllowReciprocal},
    {&FastMathFlags::allowContract, &FastMathFlags::setAllowContract},
    {&FastMathFlags::approxFunc, &FastMathFlags::setApproxFunc}};

bool lc_flag_get(LLVMValueRef raw, uint32_t flag, uint64_t *value) {
  Instruction *instruction = unwrap<Instruction>(raw);
  switch (flag) {
  case LC_FLAG_NO_SIGNED_WRAP:
    return canWrap(instruction) && (*value = instruction->hasNoSignedWrap(), true);
  case LC_FLAG_NO_UNSIGNED_WRAP:
    return canWrap(instruction) && (*value = instruction->hasNoUnsignedWrap(), true);
  case LC_FLAG_EXACT:
    return as<PossiblyExactOperator>(instruction, [&](auto &op) { *value = op.isExact(); });
  case LC_FLAG_IN_BOUNDS:
    return as<GetElementPtrInst>(instruction, [&](auto &gep) { *value = gep.isInBounds(); });
  case LC_FLAG_VOLATILE:
    return as<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(
        instruction, [&](auto &access) { *value = access.isVolatile(); });
  case LC_FLAG_WEAK:
    return as<AtomicCmpXchgInst>(instruction, [&](auto &swap) { *value = swap.isWeak(); });
  case LC_FLAG_FAST_MATH:
    if (!hasFastMath(instruction))
      return false;
    *value = 0;
    for (size_t bit = 0; bit < std::size(fastMathBits); ++bit)
      *value |= uint64_t((instruction->getFastMathFlags().*fastMathBits[bit].get)()) << bit;
    return true;
  case LC_FLAG_ALIGN:
    return as<LoadInst, StoreInst, AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(
        instruction, [&](auto &access) { *value = access.getAlign().value(); });
  case LC_FLAG_ORDERING:
    return as<LoadInst, StoreInst, AtomicRMWInst, FenceInst>(
               instruction, [&](auto &access) { *value = uint64_t(access.getOrdering()); }) ||
           as<AtomicCmpXchgInst>(
               instruction, [&](auto &swap) { *value = uint64_t(swap.getSuccessOrdering()); });
  case LC_FLAG_TAIL:
    return as<CallInst>(instruction, [&](auto &call) { *value = call.getTailCallKind(); });
  case LC_FLAG_ATOMIC_OP:
    return as<AtomicRMWInst>(instruction, [&](auto &update) { *value = update.getOperation(); });
  case LC_FLAG_NON_NEGATIVE:
  case LC_FLAG_DISJOINT:
  case LC_FLAG_SAME_SIGN:
    return takesLateFlag(*instruction, flag) && (*value = compat::hasLateFlag(*instruction), true);
  default:
    return as<CmpInst>(instruction, [&](auto &compare) { *value = compare.getPredicate(); });
  }
}

bool lc_flag_set(LLVMValueRef raw, uint32_t flag, uint64_t value) {
  Instruction *instruction = unwrap<Instruction>(raw);
  switch (flag) {
  case LC_FLAG_NO_SIGNED_WRAP:
    return canWrap(instruction) && (instruction->setHasNoSignedWrap(value), true);
  case LC_FLAG_NO_UNSIGNED_WRAP:
    return canWrap(instruction) && (instruction->setHasNoUnsignedWrap(value), true);
  case LC_FLAG_EXACT:
    return isa<PossiblyExactOperator>(instruction) && (instruction->setIsExact(value), true);
  case LC_FLAG_IN_BOUNDS:
    // Newer hosts would keep the weaker flags that it implies.
    return as<GetElementPtrInst>(instruction, [&](auto &gep) {
      value ? gep.setIsInBounds(true) : gep.dropPoisonGeneratingFlags();
    });
  case LC_FLAG_VOLATILE:
    return as<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(
        instruction, [&](auto &access) { access.setVolatile(value); });
  case LC_FLAG_WEAK:
    return as<AtomicCmpXchgInst>(instruction, [&](auto &swap) { swap.setWeak(value); });
  case LC_FLAG_FAST_MATH: {
    FastMathFlags flags;
    for (size_t bit = 0; bit < std::size(fastMathBits); ++bit)
      (flags.*fastMathBits[bit].set)(value >> bit & 1);
    return hasFastMath(instruction) && (instruction->copyFastMathFlags(flags), true);
  }
  case LC_FLAG_ALIGN:
    return as<LoadInst, StoreInst, AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(
        instruction, [&](auto &access) { access.setAlignment(Align(value)); });
  case LC_FLAG_ORDERING:
    return as<LoadInst, StoreInst>(
        instruction, [&](auto &access) { access.setOrdering(AtomicOrdering(value)); });
  case LC_FLAG_TAIL:
    return as<CallInst>(instruction,
                        [&](auto &call) { call.setTailCallKind(CallInst::TailCallKind(value)); });
  case LC_FLAG_NON_NEGATIVE:
  case LC_FLAG_DISJOINT:
  case LC_FLAG_SAME_SIGN:
    return takesLateFlag(*instruction, flag) && (compat::setLateFlag(*instruction, value), true);
  default: return false;
  }
}

void lc_flags_clear(LLVMValueRef raw) {
  Instruction *instruction = unwrap<Instruction>(raw);
  instruction->dropPoisonGeneratingFlags();
  if (isa<FPMathOperator>(instruction))
    instruction->copyFastMathFlags(FastMathFlags());
}

void lc_set_ordering(LLVMValueRef raw, uint32_t code) {
  auto ordering = AtomicOrdering(code);
  as<AtomicCmpXchgInst>(unwrap(raw), [&](auto &swap) { swap.setSuccessOrdering(ordering); });
  as<LoadInst, StoreInst, AtomicRMWInst, FenceInst>(unwrap(raw), [&](auto &access) {
    access.setOrdering(ordering);
    if (ordering == AtomicOrdering::NotAtomic)
      access.setSyncScopeID(SyncScope::System);
  });
}

bool lc_set_sync_scope(LLVMValueRef raw, LcStr scope) {
  Instruction *instruction = unwrap<Instruction>(raw);
  return instruction->isAtomic() &&
         as<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, FenceInst>(
             instruction, [&](auto &access) {
               access.setSyncScopeID(access.getContext().getOrInsertSyncScopeID(view(scope)));
             });
}

void lc_phi_add(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block) {
  unwrap<PHINode>(phi)->addIncoming(unwrap(value), unwrap(block));
}

// Hosts differ in what they move, unless it is the last entry that goes.
void lc_phi_remove(LLVMValueRef raw, uint32_t slot, bool keeps_order) {
  PHINode &phi = *unwrap<PHINode>(raw);
  unsigned last = phi.getNumIncomingValues() - 1;
  while (slot < last) {
    unsigned next = keeps_order ? slot + 1 : last;
    phi.setIncomingValue(slot, phi.getIncomingValue(next));
    phi.setIncomingBlock(slot, phi.getIncomingBlock(next));
    slot = next;
  }
  phi.removeIncomingValue(last, /*DeletePHIIfEmpty=*/false);
}

void lc_phi_set_block(LLVMValueRef phi, uint32_t slot, LLVMBasicBlockRef block) {
  unwrap<PHINode>(phi)->setIncomingBlock(slot, unwrap(block));
}

LLVMBasicBlockRef lc_phi_block_of(LLVMUseRef operand) {
  return wrap(cast<PHINode>(unwrap(operand)->getUser())->getIncomingBlock(*unwrap(operand)));
}

LLVMValueRef lc_switch_case_value(LLVMValueRef instruction, uint32_t index) {
  return wrap((unwrap<SwitchInst>(instruction)->case_begin() + index)->getCaseValue());
}

bool lc_switch_has_case(LLVMValueRef raw, LLVMValueRef value) {
  SwitchInst *instruction = unwrap<SwitchInst>(raw);
  return instruction->findCaseValue(unwrap<ConstantInt>(value)) != instruction->case_default();
}

LLVMBasicBlockRef lc_invoke_split_edge(LLVMValueRef raw) {
  InvokeInst *invoke = unwrap<InvokeInst>(raw);
  BasicBlock *from = invoke->getParent(), *to = invoke->getNormalDest();
  BasicBlock *edge = BasicBlock::Create(invoke->getContext(), "", from->getParent(), to);
  compat::append(edge, compat::branch(to))->setDebugLoc(invoke->getDebugLoc());
  invoke->setNormalDest(edge);
  return wrap(edge);
}

void lc_call_set_callee(LLVMValueRef call, LLVMTypeRef type, LLVMValueRef callee) {
  unwrap<CallBase>(call)->setCalledFunction(unwrap<FunctionType>(type), unwrap(callee));
}

// On the newest hosts the address is not among the users of its block.
bool lc_block_has_address(LLVMBasicBlockRef block) { return unwrap(block)->hasAddressTaken(); }

LLVMBasicBlockRef lc_block_create(LLVMValueRef raw) {
  Function *function = unwrap<Function>(raw);
  return wrap(BasicBlock::Create(function->getContext(), "", function));
}

// Debug info may still refer to the instruction.
static void disconnect(Instruction &instruction) {
  if (!instruction.getType()->isVoidTy())
    instruction.replaceAllUsesWith(UndefValue::get(instruction.getType()));
}

void lc_value_unlink(LLVMValueRef value) {
  if (auto *block = dyn_cast<BasicBlock>(unwrap(value))) {
    for_each(*block, disconnect);
    compat::dropTrailingRecords(*block);
    block->dropAllReferences();
    block->removeFromParent();
    return;
  }
  Instruction *instruction = unwrap<Instruction>(value);
  disconnect(*instruction);
  instruction->removeFromParent();
  instruction->dropAllReferences();
}

void lc_value_free_unlinked(LLVMValueRef value) { unwrap(value)->deleteValue(); }
