// What the JIT needs beyond ORC's C API.

#include "bridge.h"

#include "llvm-c/Core.h"
#include "llvm/Object/ObjectFile.h"

bool lc_object_symbols(char *bytes, size_t len, uint64_t serial, LcSink list) {
  using object::SymbolRef;
  auto file = expectedToOptional(object::ObjectFile::createObjectFile({{bytes, len}, ""}));
  if (!file)
    return false;
  SinkStream stream(list);
  for (const SymbolRef &symbol : (*file)->symbols()) {
    auto flags = expectedToOptional(symbol.getFlags());
    auto name = expectedToOptional(symbol.getName());
    if (!flags || !name)
      return false;
    // The linker itself provides the table.
    if (!(*flags & SymbolRef::SF_Global) || *name == "_GLOBAL_OFFSET_TABLE_")
      continue;
    // Shared, it might be out of reach, and would tie the objects together.
    if (StringRef prefix = "DW.ref."; name->substr(0, prefix.size()) == prefix)
      for (size_t i = 0; i < prefix.size(); ++i)
        bytes[name->data() - bytes + i] = char('0' + (serial >> 6 * i & 63));
    char role = *flags & SymbolRef::SF_Undefined                       ? LC_OBJECT_NEEDS
                : *flags & (SymbolRef::SF_Weak | SymbolRef::SF_Common) ? LC_OBJECT_DEFINES_WEAKLY
                                                                       : LC_OBJECT_DEFINES;
    stream.out << role << *name << '\0';
  }
  return true;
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
