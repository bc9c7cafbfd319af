// What the JIT does to a module before it compiles it, and the libraries that it links to.

#include "bridge.h"

#include "llvm-c/Core.h"
#include "llvm/Support/DynamicLibrary.h"

// The linker may pad each section to the greatest alignment.
bool lc_module_has_much_data(LLVMModuleRef raw) {
  constexpr uint64_t much = 512 << 20, otherSections = 8;
  const Module &module = *unwrap(raw);
  uint64_t size = 0, align = 1, count = otherSections;
  for (const GlobalVariable &variable : module.globals()) {
    if (variable.isDeclaration())
      continue;
    TypeSize own = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    size = SaturatingAdd<uint64_t>(size, own.getKnownMinValue());
    align = std::max(align, variable.getAlign().valueOrOne().value());
    ++count;
  }
  return SaturatingMultiplyAdd(align, count, size) > much;
}

// A variadic thunk that ends in a required tail call hands on every argument as it came.
static Function *thunkFor(GlobalIFunc &ifunc) {
  Module &module = *ifunc.getParent();
  LLVMContext &context = module.getContext();
  auto *type = FunctionType::get(Type::getVoidTy(context), /*isVarArg=*/true);
  Function *thunk = Function::Create(type, ifunc.getLinkage(), "", module);
  thunk->addFnAttr("thunk");
  auto *pointer = cast<PointerType>(thunk->getType());
  Constant *null = ConstantPointerNull::get(pointer);
  auto *cache = new GlobalVariable(module, pointer, false, GlobalValue::InternalLinkage, null);
  Align align = module.getDataLayout().getABITypeAlign(pointer);

  BasicBlock *entry = BasicBlock::Create(context, "", thunk);
  BasicBlock *resolve = BasicBlock::Create(context, "", thunk);
  BasicBlock *jump = BasicBlock::Create(context, "", thunk);
  auto *known = new LoadInst(pointer, cache, "", false, align, entry);
  known->setAtomic(AtomicOrdering::Monotonic);
  auto *unknown = CmpInst::Create(Instruction::ICmp, CmpInst::ICMP_EQ, known, null, "", entry);
  compat::append(entry, compat::branch(unknown, resolve, jump));

  auto *resolverType = FunctionType::get(pointer, /*isVarArg=*/false);
  Constant *resolver = ConstantExpr::getBitCast(
      ifunc.getResolver(), unwrap(LLVMPointerType(wrap(resolverType), 0)));
  auto *chosen = CallInst::Create(resolverType, resolver, "", resolve);
  (new StoreInst(chosen, cache, false, align, resolve))->setAtomic(AtomicOrdering::Monotonic);
  compat::append(resolve, compat::branch(jump));

  PHINode *callee = PHINode::Create(pointer, 2, "", jump);
  callee->addIncoming(known, entry);
  callee->addIncoming(chosen, resolve);
  CallInst::Create(type, callee, "", jump)->setTailCallKind(CallInst::TCK_MustTail);
  ReturnInst::Create(context, jump);
  return thunk;
}

void lc_module_lower_ifuncs(LLVMModuleRef module) {
  for (GlobalIFunc &ifunc : make_early_inc_range(unwrap(module)->ifuncs())) {
    Function *thunk = thunkFor(ifunc);
    thunk->takeName(&ifunc);
    ifunc.replaceAllUsesWith(ConstantExpr::getBitCast(thunk, ifunc.getType()));
    ifunc.eraseFromParent();
  }
}

bool lc_library_load(const char *path, LcSink error) {
  std::string cause;
  return !sys::DynamicLibrary::LoadLibraryPermanently(path, &cause) || report(error, cause);
}
