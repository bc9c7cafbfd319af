// Making instructions. `IRBuilder` is left out: it folds constants, differently in each release.

#include "bridge.h"

#include "llvm/IR/DebugInfoMetadata.h"

// In the order of `LC_BINARY_*`.
static constexpr Instruction::BinaryOps binaryOps[] = {
    Instruction::Add,  Instruction::Sub,  Instruction::Mul,  Instruction::UDiv, Instruction::SDiv,
    Instruction::URem, Instruction::SRem, Instruction::Shl,  Instruction::LShr, Instruction::AShr,
    Instruction::And,  Instruction::Or,   Instruction::Xor,  Instruction::FAdd, Instruction::FSub,
    Instruction::FMul, Instruction::FDiv, Instruction::FRem};

// In the order of `LC_CAST_*`.
static constexpr Instruction::CastOps castOps[] = {
    Instruction::Trunc,    Instruction::ZExt,     Instruction::SExt,     Instruction::FPTrunc,
    Instruction::FPExt,    Instruction::FPToUI,   Instruction::FPToSI,   Instruction::UIToFP,
    Instruction::SIToFP,   Instruction::PtrToInt, Instruction::IntToPtr, Instruction::BitCast,
    Instruction::AddrSpaceCast};

LLVM_ATTRIBUTE_ALWAYS_INLINE static uint32_t stateOf(const LcCursor *at) {
  const BasicBlock *block = unwrap(at->block);
  if (!block->getParent())
    return LC_CURSOR_ERASED;
  if (!at->before)
    return !block->empty() && block->back().isTerminator() ? LC_CURSOR_TERMINATED : LC_CURSOR_OK;
  auto *before = unwrap<Instruction>(at->before);
  if (before->getParent() != block)
    return LC_CURSOR_ERASED;
  return isa<PHINode>(before) || before->isEHPad() ? LC_CURSOR_AMONG_PHIS : LC_CURSOR_OK;
}

static inline bool usableIn(const Value *value, const Value *function) {
  if (auto *instruction = dyn_cast<Instruction>(value))
    return instruction->getParent() && instruction->getParent()->getParent() == function;
  if (auto *argument = dyn_cast<Argument>(value))
    return argument->getParent() == function;
  return isa<Constant>(value);
}

uint32_t lc_cursor_state(const LcCursor *at) { return stateOf(at); }

bool lc_value_usable(LLVMValueRef value, LLVMValueRef function) {
  return usableIn(unwrap(value), unwrap(function));
}

bool lc_cursor_admits(const LcCursor *at, LLVMValueRef operand) {
  return usableIn(unwrap(operand), unwrap(at->function)) && stateOf(at) == LC_CURSOR_OK;
}

bool lc_cursor_admits_both(const LcCursor *at, LLVMValueRef first, LLVMValueRef second) {
  return usableIn(unwrap(first), unwrap(at->function)) &&
         usableIn(unwrap(second), unwrap(at->function)) && stateOf(at) == LC_CURSOR_OK;
}

bool lc_block_is_target(LLVMBasicBlockRef block, LLVMValueRef function) {
  const Function *parent = unwrap(block)->getParent();
  return parent && parent == unwrap(function) && &parent->front() != unwrap(block);
}

bool lc_phi_try_add(LLVMValueRef raw, LLVMValueRef value, LLVMBasicBlockRef from) {
  auto *phi = unwrap<PHINode>(raw);
  const Function *function = unwrap(from)->getParent();
  if (!function || !usableIn(phi, function) || !usableIn(unwrap(value), function) ||
      phi->getNumIncomingValues() >= LC_MANY_ENTRIES || phi->getBasicBlockIndex(unwrap(from)) >= 0)
    return false;
  phi->addIncoming(unwrap(value), unwrap(from));
  return true;
}

static inline LLVMValueRef located(const LcCursor *at, Instruction *instruction) {
  if (LLVM_UNLIKELY(at->location))
    instruction->setDebugLoc(DebugLoc(unwrap<DILocation>(at->location)));
  return wrap(instruction);
}

// For the common instructions, where a call would show.
LLVM_ATTRIBUTE_ALWAYS_INLINE static LLVMValueRef placeInline(const LcCursor *at,
                                                             Instruction *instruction) {
  compat::insert(instruction, unwrap(at->block), positionOf(at));
  return located(at, instruction);
}

static LLVMValueRef place(const LcCursor *at, Instruction *instruction) {
  return placeInline(at, instruction);
}

// For what must come before everything else in its block, debug records included.
static LLVMValueRef placeAtHead(const LcCursor *at, Instruction *instruction) {
  compat::insertAheadOfRecords(instruction, unwrap(at->block), positionOf(at));
  return located(at, instruction);
}

static LLVMContext &contextOf(const LcCursor *at) { return unwrap(at->block)->getContext(); }

bool lc_cast_is_valid(uint32_t cast, LLVMValueRef value, LLVMTypeRef to) {
  return CastInst::castIsValid(castOps[cast], unwrap(value)->getType(), unwrap(to));
}

LLVMValueRef lc_constant_cast(uint32_t cast, LLVMValueRef value, LLVMTypeRef to) {
  return wrap(ConstantExpr::getCast(castOps[cast], unwrap<Constant>(value), unwrap(to)));
}

LLVMValueRef lc_build_binary(const LcCursor *at, uint32_t op, LLVMValueRef a, LLVMValueRef b) {
  return placeInline(at, BinaryOperator::Create(binaryOps[op], unwrap(a), unwrap(b)));
}

LLVMValueRef lc_build_fneg(const LcCursor *at, LLVMValueRef value) {
  return place(at, UnaryOperator::Create(Instruction::FNeg, unwrap(value)));
}

LLVMValueRef lc_build_freeze(const LcCursor *at, LLVMValueRef value) {
  return place(at, new FreezeInst(unwrap(value)));
}

LLVMValueRef lc_build_compare(const LcCursor *at, uint32_t code, LLVMValueRef a, LLVMValueRef b) {
  auto predicate = CmpInst::Predicate(code);
  auto op = CmpInst::isIntPredicate(predicate) ? Instruction::ICmp : Instruction::FCmp;
  return place(at, CmpInst::Create(op, predicate, unwrap(a), unwrap(b)));
}

LLVMValueRef lc_build_cast(const LcCursor *at, uint32_t cast, LLVMValueRef value, LLVMTypeRef to) {
  return place(at, CastInst::Create(castOps[cast], unwrap(value), unwrap(to)));
}

LLVMValueRef lc_build_select(const LcCursor *at, LLVMValueRef condition, LLVMValueRef a,
                             LLVMValueRef b) {
  return place(at, SelectInst::Create(unwrap(condition), unwrap(a), unwrap(b)));
}

LLVMValueRef lc_build_phi(const LcCursor *at, LLVMTypeRef type) {
  return placeAtHead(at, PHINode::Create(unwrap(type), /*NumReservedValues=*/2));
}

LLVMValueRef lc_build_alloca(const LcCursor *at, LLVMTypeRef type, LLVMValueRef count,
                             uint32_t space) {
  const DataLayout &layout = unwrap(at->block)->getModule()->getDataLayout();
  Align align = layout.getPrefTypeAlign(unwrap(type));
  return place(at, new AllocaInst(unwrap(type), space, unwrap(count), align));
}

LLVMValueRef lc_build_load(const LcCursor *at, LLVMTypeRef type, LLVMValueRef pointer,
                           uint32_t align) {
  return placeInline(at, new LoadInst(unwrap(type), unwrap(pointer), "", /*isVolatile=*/false,
                                      Align(align), AtomicOrdering::NotAtomic));
}

LLVMValueRef lc_build_store(const LcCursor *at, LLVMValueRef value, LLVMValueRef pointer,
                            uint32_t align) {
  return placeInline(at, new StoreInst(unwrap(value), unwrap(pointer), /*isVolatile=*/false,
                                       Align(align), AtomicOrdering::NotAtomic));
}

LLVMValueRef lc_build_gep(const LcCursor *at, LLVMTypeRef type, LLVMValueRef pointer,
                          LcOperands indices, bool in_bounds) {
  GetElementPtrInst *gep;
  if (indices.len == 1 || indices.len == 2) {
    Value *few[] = {unwrap(indices.data[0].value), unwrap(indices.data[indices.len - 1].value)};
    gep = GetElementPtrInst::Create(unwrap(type), unwrap(pointer), {few, indices.len});
  } else {
    gep = GetElementPtrInst::Create(unwrap(type), unwrap(pointer), unwrapAll(indices));
  }
  if (in_bounds)
    gep->setIsInBounds(true);
  return placeInline(at, gep);
}

LLVMValueRef lc_build_atomic_rmw(const LcCursor *at, uint32_t op, LLVMValueRef pointer,
                                 LLVMValueRef value, uint32_t align, uint32_t ordering) {
  return place(at, new AtomicRMWInst(AtomicRMWInst::BinOp(op), unwrap(pointer), unwrap(value),
                                     Align(align), AtomicOrdering(ordering), SyncScope::System));
}

LLVMValueRef lc_build_cmpxchg(const LcCursor *at, LLVMValueRef pointer, LLVMValueRef expected,
                              LLVMValueRef replacement, uint32_t align, uint32_t success,
                              uint32_t failure) {
  return place(at, new AtomicCmpXchgInst(unwrap(pointer), unwrap(expected), unwrap(replacement),
                                         Align(align), AtomicOrdering(success),
                                         AtomicOrdering(failure), SyncScope::System));
}

LLVMValueRef lc_build_fence(const LcCursor *at, uint32_t ordering) {
  return place(at, new FenceInst(contextOf(at), AtomicOrdering(ordering)));
}

LLVMValueRef lc_build_extract_value(const LcCursor *at, LLVMValueRef aggregate, uint32_t index) {
  return place(at, ExtractValueInst::Create(unwrap(aggregate), {index}));
}

LLVMValueRef lc_build_insert_value(const LcCursor *at, LLVMValueRef aggregate, LLVMValueRef value,
                                   uint32_t index) {
  return place(at, InsertValueInst::Create(unwrap(aggregate), unwrap(value), {index}));
}

LLVMValueRef lc_build_extract_element(const LcCursor *at, LLVMValueRef vector, LLVMValueRef index) {
  return place(at, ExtractElementInst::Create(unwrap(vector), unwrap(index)));
}

LLVMValueRef lc_build_insert_element(const LcCursor *at, LLVMValueRef vector, LLVMValueRef value,
                                     LLVMValueRef index) {
  return place(at, InsertElementInst::Create(unwrap(vector), unwrap(value), unwrap(index)));
}

LLVMValueRef lc_build_shuffle(const LcCursor *at, LLVMValueRef a, LLVMValueRef b,
                              const int32_t *mask, size_t len) {
  return place(at, new ShuffleVectorInst(unwrap(a), unwrap(b), ArrayRef<int>(mask, len)));
}

LLVMValueRef lc_build_va_arg(const LcCursor *at, LLVMValueRef list, LLVMTypeRef type) {
  return place(at, new VAArgInst(unwrap(list), unwrap(type)));
}

LLVMValueRef lc_build_call(const LcCursor *at, LLVMTypeRef type, LLVMValueRef callee,
                           LcOperands args, LLVMBasicBlockRef normal, LLVMBasicBlockRef unwind) {
  auto *signature = unwrap<FunctionType>(type);
  auto values = unwrapAll(args);
  CallBase *call;
  if (normal)
    call = InvokeInst::Create(signature, unwrap(callee), unwrap(normal), unwrap(unwind), values,
                              Twine());
  else
    call = CallInst::Create(signature, unwrap(callee), values, Twine());

  Value *target = unwrap(callee);
  if (LLVM_UNLIKELY(isa<ConstantExpr>(target)))
    target = unwrap(lc_constant_uncast(callee));
  if (auto *function = dyn_cast<Function>(target))
    call->setCallingConv(function->getCallingConv());

  // In a function with debug info, a call that could be inlined must have a location.
  Function *caller = unwrap<Function>(at->function);
  if (LLVM_UNLIKELY(caller->hasMetadata()) && !at->location)
    if (DISubprogram *scope = caller->getSubprogram())
      call->setDebugLoc(DILocation::get(caller->getContext(), 0, 0, scope));
  return placeInline(at, call);
}

LLVMValueRef lc_build_landing_pad(const LcCursor *at, LLVMTypeRef type, bool cleanup,
                                  LcOperands clauses) {
  auto *pad = LandingPadInst::Create(unwrap(type), clauses.len);
  pad->setCleanup(cleanup);
  for (Constant *clause : unwrapAll<Constant>(clauses))
    pad->addClause(clause);
  return placeAtHead(at, pad);
}

LLVMValueRef lc_build_resume(const LcCursor *at, LLVMValueRef exception) {
  return place(at, ResumeInst::Create(unwrap(exception)));
}

LLVMValueRef lc_build_catch_switch(const LcCursor *at, LLVMValueRef parent,
                                   const LLVMBasicBlockRef *handlers, size_t len,
                                   LLVMBasicBlockRef unwind) {
  auto *dispatch = CatchSwitchInst::Create(unwrap(parent), unwrap(unwind), len);
  for (size_t i = 0; i < len; ++i)
    dispatch->addHandler(unwrap(handlers[i]));
  return placeAtHead(at, dispatch);
}

LLVMValueRef lc_build_funclet_pad(const LcCursor *at, LLVMValueRef parent, LcOperands args) {
  if (isa<CatchSwitchInst>(unwrap(parent)))
    return placeAtHead(at, CatchPadInst::Create(unwrap(parent), unwrapAll(args)));
  return placeAtHead(at, CleanupPadInst::Create(unwrap(parent), unwrapAll(args)));
}

LLVMValueRef lc_build_funclet_ret(const LcCursor *at, LLVMValueRef pad, LLVMBasicBlockRef to) {
  if (isa<CatchPadInst>(unwrap(pad)))
    return place(at, CatchReturnInst::Create(unwrap(pad), unwrap(to)));
  return place(at, CleanupReturnInst::Create(unwrap(pad), unwrap(to)));
}

LLVMValueRef lc_build_ret(const LcCursor *at, LLVMValueRef value_or_null) {
  return place(at, ReturnInst::Create(contextOf(at), unwrap(value_or_null)));
}

LLVMValueRef lc_build_br(const LcCursor *at, LLVMBasicBlockRef to) {
  return place(at, compat::branch(unwrap(to)));
}

LLVMValueRef lc_build_cond_br(const LcCursor *at, LLVMValueRef condition, LLVMBasicBlockRef yes,
                              LLVMBasicBlockRef no) {
  return place(at, compat::branch(unwrap(condition), unwrap(yes), unwrap(no)));
}

LLVMValueRef lc_build_switch(const LcCursor *at, LLVMValueRef value, LLVMBasicBlockRef otherwise) {
  return place(at, SwitchInst::Create(unwrap(value), unwrap(otherwise), /*NumCases=*/4));
}

LLVMValueRef lc_build_indirect_br(const LcCursor *at, LLVMValueRef address) {
  return place(at, IndirectBrInst::Create(unwrap(address), /*NumDests=*/4));
}

LLVMValueRef lc_build_unreachable(const LcCursor *at) {
  return place(at, new UnreachableInst(contextOf(at)));
}
