// Declaring and finding intrinsics.
//
// The host's verifier rejects a declaration in the guest's form, and the host's form may have the
// same name. So the guest gets a *facade*: a declaration with the guest's type, whose name has
// `guest.` after `llvm.`. No call is left to it; `buildCall` builds the host's form instead.

#include "shim.h"

#include "intrinsic_forms.h"

#include "llvm/IR/AutoUpgrade.h"

namespace {

constexpr StringLiteral facadePrefix = "llvm.guest.";
// The number of an intrinsic with a form is this plus the form's index.
constexpr unsigned firstFormId = 1 << 24;

bool isOverloaded(const Form &form) { return isOneOf("0", form.signature); }

bool takes(const Form &form, size_t count) {
  StringRef signature = form.signature;
  bool isVariadic = signature.consume_back(" ...");
  return isVariadic ? count >= signature.count(' ') : count == signature.count(' ');
}

// The form that a declaration with this name has in the guest.
const Form *findForm(StringRef name) {
  StringRef rest = name;
  if (!rest.consume_front("llvm."))
    return nullptr;
  const Form *found = nullptr;
  size_t longest = 0;
  for (const Form &form : forms) {
    StringRef types = rest;
    if (form.applies() && types.consume_front(form.name) && strlen(form.name) > longest &&
        (types.empty() || (types[0] == '.' && isOverloaded(form)))) {
      found = &form;
      longest = strlen(form.name);
    }
  }
  Intrinsic::ID own = found ? compat::lookupIntrinsic(name) : 0;
  return own && Intrinsic::getBaseName(own).size() > strlen("llvm.") + longest ? nullptr : found;
}

std::string &lastMissingName() {
  static thread_local std::string name = "intrinsic with the number 0";
  return name;
}

const Form *formWithId(unsigned id) {
  if (id == 0)
    lc_stop("LLVMLookupIntrinsicID", ("the host has no " + lastMissingName()).c_str());
  return id >= firstFormId ? &forms[id - firstFormId] : nullptr;
}

bool isFacade(const Value *value) {
  auto *function = dyn_cast<Function>(value);
  return function && function->isIntrinsic() && hasPrefix(function->getName(), facadePrefix);
}

std::string facadeName(StringRef name) { return (facadePrefix + name.drop_front(5)).str(); }
std::string nameBehind(const Value &facade) {
  return ("llvm." + facade.getName().drop_front(facadePrefix.size())).str();
}

// The form of a facade, or of the host's own declaration.
const Form *formOf(const Function &function) {
  if (isFacade(&function))
    return findForm(nameBehind(function));
  if (!function.getIntrinsicID())
    return nullptr;
  StringRef name = Intrinsic::getBaseName(function.getIntrinsicID()).drop_front(5);
  return findForm(("llvm." + renamed(renamedIntrinsics, name, host, guest())).str());
}

FunctionType *formType(const Form &form, LLVMContext &context, ArrayRef<Type *> overloads) {
  auto overload = [&](unsigned index) {
    if (index >= overloads.size())
      lc_stop("LLVMGetIntrinsicDeclaration",
              (Twine("too few types for llvm.") + form.name).str().c_str());
    return overloads[index];
  };
  auto half = [&] { return VectorType::getHalfElementsVectorType(cast<VectorType>(overload(0))); };
  auto typeOf = [&](StringRef word) -> Type * {
    unsigned number;
    if (!word.getAsInteger(10, number))
      return overload(number);
    if (word[0] == 'i' && !word.drop_front().getAsInteger(10, number))
      return Type::getIntNTy(context, number);
    if (word == "ptr")
      return unwrap(LLVMPointerType(wrap(Type::getInt8Ty(context)), 0));
    if (word == "mask")
      return overload(0)->getWithNewType(Type::getInt1Ty(context));
    if (word == "lane")
      return overload(0)->getScalarType();
    if (word == "half")
      return half();
    if (word == "halves")
      return StructType::get(context, {half(), half()});
    if (word == "pair" || word == "both")
      return StructType::get(context, {overload(0), overload(word == "both")});
    return word == "token"      ? Type::getTokenTy(context)
           : word == "metadata" ? Type::getMetadataTy(context)
                                : Type::getVoidTy(context);
  };
  StringRef signature = form.signature;
  bool isVariadic = signature.consume_back(" ...");
  SmallVector<Type *, 8> types;
  for (StringRef word : split(signature, ' '))
    types.push_back(typeOf(word));
  return FunctionType::get(types[0], ArrayRef<Type *>(types).drop_front(), isVariadic);
}

std::string formName(const Form &form, ArrayRef<Type *> overloads) {
  // Every intrinsic spells its types alike.
  std::string spelled = Intrinsic::getNameNoUnnamedTypes(Intrinsic::fabs, overloads);
  return "llvm." + (form.name + spelled.substr(strlen("llvm.fabs")));
}

// Whether the host would rewrite this intrinsic of a target if it read it from a file.
bool needsUpgrade(StringRef name, FunctionType *type) {
  StringRef target = name.drop_front(5).split('.').first;
  if (guest() > host || !isOneOf(target, "aarch64 amdgcn arm nvvm riscv wasm x86"))
    return false;
  Module scratch("", type->getContext());
  Function *replacement = nullptr;
  return UpgradeIntrinsicFunction(Function::Create(type, Function::ExternalLinkage, name, scratch),
                                  replacement);
}

Function *addFunction(Module &module, StringRef name, FunctionType *type) {
  if (hasPrefix(name, "llvm.") && (findForm(name) || needsUpgrade(name, type)))
    return Function::Create(type, Function::ExternalLinkage, facadeName(name), module);
  return Function::Create(type, Function::ExternalLinkage, name, module);
}

Function *findFunction(Module &module, StringRef name) {
  if (hasPrefix(name, "llvm."))
    if (Function *facade = module.getFunction(facadeName(name)))
      return facade;
  return module.getFunction(name);
}

// The optimiser would free a facade as unused, while the guest still holds it.
class FacadesSetAside {
  Module &module;
  SmallVector<Function *, 8> facades;

public:
  explicit FacadesSetAside(Module &module) : module(module) {
    for (Function &function : make_early_inc_range(module))
      if (isFacade(&function) && function.use_empty()) {
        function.removeFromParent();
        facades.push_back(&function);
      }
  }
  ~FacadesSetAside() {
    for (Function *facade : facades)
      module.getFunctionList().push_back(facade);
  }
};

// A string that lives as long as the context.
const char *keptString(LLVMContext &context, StringRef text) {
  return MDString::get(context, text)->getString().data();
}

} // namespace

EXPORT Function *SHIM(LLVMAddFunction)(Module *module, const char *name, FunctionType *type) {
  return addFunction(*module, name, type);
}

EXPORT Function *SHIM(LLVMGetNamedFunction)(Module *module, const char *name) {
  return findFunction(*module, name);
}

EXPORT Function *SHIM(LLVMGetNamedFunctionWithLength)(Module *module, const char *name,
                                                      size_t length) {
  return findFunction(*module, {name, length});
}

EXPORT Value *SHIM(LLVMGetOrInsertFunction)(Module *module, const char *text, size_t length,
                                            FunctionType *type) {
  StringRef name(text, length);
  if (Function *found = findFunction(*module, name))
    return found;
  if (hasPrefix(name, "llvm."))
    return addFunction(*module, name, type);
  return module->getOrInsertFunction(name, type).getCallee();
}

EXPORT const char *SHIM(LLVMGetValueName2)(Value *value, size_t *length) {
  StringRef name = value->getName();
  if (isFacade(value))
    name = keptString(value->getContext(), nameBehind(*value));
  *length = name.size();
  return name.data() ? name.data() : "";
}

EXPORT const char *SHIM(LLVMGetValueName)(Value *value) {
  size_t length;
  return lc_shim_LLVMGetValueName2(value, &length);
}

EXPORT unsigned SHIM(LLVMLookupIntrinsicID)(const char *name, size_t length) {
  if (const Form *form = findForm({name, length}))
    return firstFormId + (form - forms);
  unsigned id = hasPrefix({name, length}, "llvm.") ? compat::lookupIntrinsic({name, length}) : 0;
  if (id == 0)
    lastMissingName().assign(name, length);
  return id;
}

EXPORT unsigned SHIM(LLVMGetIntrinsicID)(Value *value) {
  auto *function = dyn_cast<Function>(value);
  if (!function || !function->isIntrinsic())
    return 0;
  const Form *form = formOf(*function);
  return form ? firstFormId + (form - forms) : function->getIntrinsicID();
}

EXPORT LLVMBool SHIM(LLVMIntrinsicIsOverloaded)(unsigned id) {
  return id >= firstFormId ? isOverloaded(*formWithId(id)) : Intrinsic::isOverloaded(id);
}

EXPORT Function *SHIM(LLVMGetIntrinsicDeclaration)(Module *module, unsigned id, Type **types,
                                                   size_t count) {
  const Form *form = formWithId(id);
  if (!form)
    return compat::declareIntrinsic(module, id, {types, count});
  std::string name = facadeName(formName(*form, {types, count}));
  if (Function *facade = module->getFunction(name))
    return facade;
  FunctionType *type = formType(*form, module->getContext(), {types, count});
  return Function::Create(type, Function::ExternalLinkage, name, module);
}

EXPORT FunctionType *SHIM(LLVMIntrinsicGetType)(LLVMContext *context, unsigned id, Type **types,
                                                size_t count) {
  const Form *form = formWithId(id);
  return form ? formType(*form, *context, {types, count})
              : Intrinsic::getType(*context, id, {types, count});
}

EXPORT const char *SHIM(LLVMIntrinsicGetName)(unsigned id, size_t *length) {
  static const auto &names = *[] {
    auto *names = new std::vector<std::string>;
    for (const Form &form : forms)
      names->push_back(formName(form, {}));
    return names;
  }();
  StringRef name = id >= firstFormId ? names[id - firstFormId] : Intrinsic::getBaseName(id);
  *length = name.size();
  return name.data();
}

EXPORT char *SHIM(LLVMIntrinsicCopyOverloadedName2)(Module *module, unsigned id, Type **types,
                                                    size_t count, size_t *length) {
  const Form *form = formWithId(id);
  std::string name = form     ? formName(*form, {types, count})
                     : module ? Intrinsic::getName(id, {types, count}, module)
                              : Intrinsic::getNameNoUnnamedTypes(id, {types, count});
  *length = name.size();
  return newMessage(name);
}

EXPORT char *SHIM(LLVMIntrinsicCopyOverloadedName)(unsigned id, Type **types, size_t count,
                                                   size_t *length) {
  return lc_shim_LLVMIntrinsicCopyOverloadedName2(nullptr, id, types, count, length);
}
