// Functions, variables and aliases as symbols of a module.

#include "bridge.h"

#include "llvm/IR/Operator.h"
#include "llvm/IR/ValueHandle.h"

// In the order of `LC_LINKAGE_*`.
static constexpr GlobalValue::LinkageTypes linkages[] = {
    GlobalValue::ExternalLinkage,     GlobalValue::AvailableExternallyLinkage,
    GlobalValue::LinkOnceAnyLinkage,  GlobalValue::LinkOnceODRLinkage,
    GlobalValue::WeakAnyLinkage,      GlobalValue::WeakODRLinkage,
    GlobalValue::AppendingLinkage,    GlobalValue::InternalLinkage,
    GlobalValue::PrivateLinkage,      GlobalValue::ExternalWeakLinkage,
    GlobalValue::CommonLinkage};

uint32_t lc_symbol_get(LLVMValueRef raw, uint32_t property) {
  const GlobalValue &symbol = *unwrap<GlobalValue>(raw);
  switch (property) {
  case LC_SYMBOL_LINKAGE: return find(linkages, symbol.getLinkage()) - linkages;
  case LC_SYMBOL_VISIBILITY: return symbol.getVisibility();
  case LC_SYMBOL_DLL_STORAGE: return symbol.getDLLStorageClass();
  case LC_SYMBOL_UNNAMED_ADDRESS: return uint32_t(symbol.getUnnamedAddr());
  case LC_SYMBOL_THREAD_LOCAL: return symbol.getThreadLocalMode();
  default: return symbol.isDSOLocal();
  }
}

void lc_symbol_set(LLVMValueRef raw, uint32_t property, uint32_t value) {
  GlobalValue &symbol = *unwrap<GlobalValue>(raw);
  // LLVM sets `dso_local` where other properties imply it, but does not take it back.
  if (property != LC_SYMBOL_DSO_LOCAL && symbol.isImplicitDSOLocal())
    symbol.setDSOLocal(false);
  switch (property) {
  case LC_SYMBOL_LINKAGE: symbol.setLinkage(linkages[value]); break;
  case LC_SYMBOL_VISIBILITY: symbol.setVisibility(GlobalValue::VisibilityTypes(value)); break;
  case LC_SYMBOL_DLL_STORAGE:
    symbol.setDLLStorageClass(GlobalValue::DLLStorageClassTypes(value));
    break;
  case LC_SYMBOL_UNNAMED_ADDRESS: symbol.setUnnamedAddr(GlobalValue::UnnamedAddr(value)); break;
  case LC_SYMBOL_THREAD_LOCAL:
    symbol.setThreadLocalMode(GlobalValue::ThreadLocalMode(value));
    break;
  default: symbol.setDSOLocal(value);
  }
  if (symbol.isImplicitDSOLocal())
    symbol.setDSOLocal(true);
}

LLVMValueRef lc_symbol_find(LLVMModuleRef module, LcStr name) {
  return wrap(unwrap(module)->getNamedValue(view(name)));
}

LLVMValueRef lc_add_function(LLVMModuleRef module, LcStr name, LLVMTypeRef type) {
  return wrap(Function::Create(unwrap<FunctionType>(type), GlobalValue::ExternalLinkage, view(name),
                               *unwrap(module)));
}

LLVMValueRef lc_add_variable(LLVMModuleRef module, LcStr name, LLVMTypeRef type, uint32_t space) {
  return wrap(new GlobalVariable(*unwrap(module), unwrap(type), /*isConstant=*/false,
                                 GlobalValue::ExternalLinkage, nullptr, view(name), nullptr,
                                 GlobalValue::NotThreadLocal, space));
}

LLVMValueRef lc_add_alias(LLVMModuleRef module, LcStr name, LLVMTypeRef type, LLVMValueRef target) {
  auto *aliasee = unwrap<Constant>(target);
  return wrap(GlobalAlias::create(unwrap(type), aliasee->getType()->getPointerAddressSpace(),
                                  GlobalValue::ExternalLinkage, view(name), aliasee,
                                  unwrap(module)));
}

void lc_symbol_set_section(LLVMValueRef object, LcStr section) {
  unwrap<GlobalObject>(object)->setSection(view(section));
}

uint32_t lc_symbol_comdat(LLVMValueRef object, LcStr *name) {
  const Comdat &comdat = *unwrap<GlobalObject>(object)->getComdat();
  *name = borrow(comdat.getName());
  return comdat.getSelectionKind();
}

bool lc_symbol_set_comdat(LLVMValueRef raw, LcStr name, uint32_t selection) {
  GlobalObject &object = *unwrap<GlobalObject>(raw);
  Comdat *comdat = object.getParent()->getOrInsertComdat(view(name));
  if (!comdat->getUsers().empty() && comdat->getSelectionKind() != Comdat::SelectionKind(selection))
    return false;
  comdat->setSelectionKind(Comdat::SelectionKind(selection));
  object.setComdat(comdat);
  return true;
}

bool lc_comdat_set_selection(LLVMModuleRef module, LcStr name, uint32_t selection) {
  auto &comdats = unwrap(module)->getComdatSymbolTable();
  auto found = comdats.find(view(name));
  if (found == comdats.end() || found->second.getUsers().empty())
    return false;
  found->second.setSelectionKind(Comdat::SelectionKind(selection));
  return true;
}

LLVMTypeRef lc_param_attribute_type(LLVMValueRef function, uint32_t index) {
  for (Attribute attribute : unwrap<Function>(function)->getAttributes().getParamAttrs(index))
    if (attribute.isTypeAttribute())
      return wrap(attribute.getValueAsType());
  return nullptr;
}

void lc_function_copy_attributes(LLVMValueRef from, LLVMValueRef to, const LLVMTypeRef *types) {
  LLVMContext &context = unwrap(to)->getContext();
  // Any other sort of attribute states ranges, and is only a hint.
  auto copy = [&](AttributeSet set, Type *type) {
    AttrBuilder copies(context);
    for (Attribute attribute : set) {
      if (attribute.isStringAttribute())
        copies.addAttribute(attribute.getKindAsString(), attribute.getValueAsString());
      else if (attribute.isEnumAttribute())
        copies.addAttribute(attribute.getKindAsEnum());
      else if (attribute.isIntAttribute())
        copies.addAttribute(
            Attribute::get(context, attribute.getKindAsEnum(), attribute.getValueAsInt()));
      else if (attribute.isTypeAttribute() && type)
        copies.addTypeAttr(attribute.getKindAsEnum(), type);
    }
    return AttributeSet::get(context, copies);
  };
  AttributeList list = unwrap<Function>(from)->getAttributes();
  SmallVector<AttributeSet, 8> params;
  for (unsigned i = 0; i < unwrap<Function>(from)->arg_size(); ++i)
    params.push_back(copy(list.getParamAttrs(i), unwrap(types[i])));
  unwrap<Function>(to)->setAttributes(AttributeList::get(
      context, copy(list.getFnAttrs(), nullptr), copy(list.getRetAttrs(), nullptr), params));
}

void lc_module_assembly(LLVMModuleRef module, LcSink text) {
  put(text, compat::assemblyOf(*unwrap(module)));
}

void lc_module_remove_assembly(LLVMModuleRef module) { compat::removeAssembly(*unwrap(module)); }

static bool isUsedOutside(const Value *value, const GlobalValue *symbol) {
  SmallVector<const Value *, 8> pending{value};
  SmallPtrSet<const Value *, 8> seen;
  while (!pending.empty())
    for (const User *user : pending.pop_back_val()->users()) {
      auto *instruction = dyn_cast<Instruction>(user);
      if (instruction ? instruction->getFunction() != symbol
                      : isa<GlobalValue>(user) && user != symbol)
        return true;
      if (!instruction && user != symbol && seen.insert(user).second)
        pending.push_back(user);
    }
  return false;
}

bool lc_function_has_outside_labels(LLVMValueRef raw) {
  const GlobalValue *symbol = unwrap<GlobalValue>(raw);
  auto *function = dyn_cast<Function>(symbol);
  return function && any_of(*function, [&](const BasicBlock &block) {
           const BlockAddress *address = BlockAddress::lookup(&block);
           return address && isUsedOutside(address, symbol);
         });
}

bool lc_symbol_is_used(LLVMValueRef raw) {
  const GlobalValue *symbol = unwrap<GlobalValue>(raw);
  return isUsedOutside(symbol, symbol) || lc_function_has_outside_labels(raw);
}

bool lc_symbol_is_mentioned(LLVMValueRef raw) {
  return !unwrap(raw)->use_empty() || unwrap(raw)->isUsedByMetadata();
}

void lc_symbol_drop_definition(LLVMValueRef raw) {
  GlobalObject *object = unwrap<GlobalObject>(raw);
  if (auto *function = dyn_cast<Function>(object)) {
    for (BasicBlock &block : *function)
      compat::dropTrailingRecords(block);
    function->deleteBody();
  } else {
    cast<GlobalVariable>(object)->setInitializer(nullptr);
  }
  lc_symbol_set(raw, LC_SYMBOL_LINKAGE, LC_LINKAGE_EXTERNAL);
  object->setComdat(nullptr);
}

void lc_symbol_erase(LLVMValueRef raw) {
  GlobalValue *symbol = unwrap<GlobalValue>(raw);
  if (isa<Function, GlobalVariable>(symbol))
    lc_symbol_drop_definition(raw);
  symbol->removeDeadConstantUsers();
  symbol->eraseFromParent();
}

void lc_symbol_replace(LLVMValueRef raw, LLVMValueRef heir) {
  GlobalValue *symbol = unwrap<GlobalValue>(raw);
  auto *list = symbol->hasAppendingLinkage() && !symbol->isDeclaration()
                   ? dyn_cast<ConstantArray>(cast<GlobalVariable>(symbol)->getInitializer())
                   : nullptr;
  // The body goes first, or its labels would move to the heir.
  if (isa<Function, GlobalVariable>(symbol))
    lc_symbol_drop_definition(raw);
  // The context would keep each shorter form of a list that grows.
  if (list && list->use_empty() && !list->isUsedByMetadata())
    list->destroyConstant();
  symbol->replaceAllUsesWith(
      ConstantExpr::getPointerBitCastOrAddrSpaceCast(unwrap<Constant>(heir), symbol->getType()));
  symbol->eraseFromParent();
}

static void setConventionOfCalls(Value *callee, CallingConv::ID convention) {
  for (Use &use : callee->uses()) {
    auto *call = dyn_cast<CallBase>(use.getUser());
    bool isStatepoint = call && call->getIntrinsicID() == Intrinsic::experimental_gc_statepoint;
    if (call && (isStatepoint ? use.getOperandNo() == 2 : call->isCallee(&use)))
      call->setCallingConv(convention);
    else if (isa<GlobalAlias>(use.getUser()) ||
             (isa<ConstantExpr>(use.getUser()) && isa<BitCastOperator>(use.getUser())))
      setConventionOfCalls(use.getUser(), convention);
  }
}

void lc_function_set_convention(LLVMValueRef function, uint32_t convention) {
  unwrap<Function>(function)->setCallingConv(convention);
  setConventionOfCalls(unwrap(function), convention);
}

struct LcWeak {
  WeakVH handle;
};

LcWeak *lc_weak_create(LLVMValueRef value) { return new LcWeak{WeakVH(unwrap(value))}; }

LLVMValueRef lc_weak_get(const LcWeak *weak) { return wrap(static_cast<Value *>(weak->handle)); }

void lc_weak_dispose(LcWeak *weak) { delete weak; }
