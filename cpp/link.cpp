// Linking's second half: moving what was chosen into the destination.

#include "link.h"

#include "llvm-c/Core.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/TypeFinder.h"

namespace linking {
namespace {

template <typename T> void putPointer(LcSink sink, T *pointer) {
  put(sink, StringRef(reinterpret_cast<const char *>(&pointer), sizeof pointer));
}

// Takes only types of the source.
struct TypeMap final : ValueMapTypeRemapper {
  Type *remapType(Type *type) override {
    if (Type *target = targets.lookup(type))
      return target;
    auto *record = dyn_cast<StructType>(type);
    if (record && !record->isLiteral()) {
      StructType *target = StructType::create(type->getContext());
      targets[type] = target;
      std::string name = record->getName().str();
      record->setName("");
      target->setName(name);
      fill(*target, *record);
      return target;
    }
    Type *target = rebuild(type);
    return targets[type] = target;
  }

  void fill(StructType &target, StructType &record) {
    if (target.isOpaque() && !record.isOpaque())
      target.setBody(partsOf(&record), record.isPacked());
  }

  SmallVector<Type *, 8> partsOf(Type *type) {
    SmallVector<Type *, 8> parts;
    for (Type *part : type->subtypes())
      parts.push_back(remapType(part));
    return parts;
  }

  Type *rebuild(Type *type) {
    SmallVector<Type *, 8> parts = partsOf(type);
    if (type->subtypes().equals(parts))
      return type;
    if (auto *record = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, record->isPacked());
    if (auto *signature = dyn_cast<FunctionType>(type))
      return FunctionType::get(parts[0], ArrayRef<Type *>(parts).drop_front(),
                               signature->isVarArg());
    if (auto *vector = dyn_cast<VectorType>(type))
      return VectorType::get(parts[0], vector->getElementCount());
    if (type->isArrayTy())
      return ArrayType::get(parts[0], type->getArrayNumElements());
    if (type->isPointerTy())
      return unwrap(LLVMPointerType(wrap(parts[0]), type->getPointerAddressSpace()));
    return type;
  }

  DenseMap<Type *, Type *> targets;
};

class Mover {
public:
  Mover(Module &destination, Module &source, TypeMap &types, const Choices &choices, LcSink heirs)
      : destination(destination), source(source), types(types), choices(choices), heirs(heirs) {}

  void run() {
    emptyDisplacedComdats();
    for (GlobalValue &theirs : source.global_values()) {
      if (GlobalValue *ours = namesake(destination, theirs)) {
        namesakes[&theirs] = ours;
        reconcile(*ours, theirs);
      }
      if (theirs.hasLinkOnceLinkage() && theirs.hasComdat())
        optionalMembers[theirs.getComdat()].push_back(&theirs);
    }
    for (GlobalValue &theirs : source.global_values())
      keepBothIfAsked(theirs);
    // Functions arrive in the order that LLVM's linker gives them, which shows in the output.
    for (GlobalValue &theirs : concat<GlobalValue>(source.globals(), source.functions(),
                                                   source.aliases(), source.ifuncs())) {
      if (choices.fates.lookup(&theirs) == Fate::Taken)
        heirOf(theirs);
      // Finishing one symbol finds those that it uses.
      while (!unfinished.empty()) {
        auto [copy, original] = unfinished.pop_back_val();
        finish(*copy, *original);
      }
    }
    moveNamedMetadata();
    restoreOrderOfVariables();
    for (GlobalValue &theirs : source.global_values())
      if (GlobalValue *heir = settled.count(&theirs) ? settled[&theirs] : namesakes.lookup(&theirs))
        tell(theirs, *heir);
  }

private:
  struct Resolver final : ValueMaterializer {
    Resolver(Mover &mover, bool forAlias) : mover(mover), forAlias(forAlias) {}
    Value *materialize(Value *value) override {
      if (auto *label = dyn_cast<BlockAddress>(value))
        return mover.resolve(*label->getBasicBlock());
      auto *symbol = dyn_cast<GlobalValue>(value);
      return symbol ? mover.resolve(*symbol, forAlias) : nullptr;
    }
    Mover &mover;
    bool forAlias;
  };

  void tell(GlobalValue &old, GlobalValue &heir) {
    putPointer(heirs, wrap(&old));
    putPointer(heirs, wrap(&heir));
  }

  Constant *resolve(GlobalValue &theirs, bool forAlias) {
    if (theirs.getParent() != &source)
      return &theirs;
    // An alias stands for the definition beside it, even if the name goes to another.
    bool isLost = choices.fates.lookup(&theirs) == Fate::Left && !isDeclared(theirs);
    GlobalValue *heir = forAlias && isLost ? privateCopyOf(theirs) : heirOf(theirs);
    if (!heir)
      return nullptr;
    return ConstantExpr::getPointerBitCastOrAddrSpaceCast(heir, types.remapType(theirs.getType()));
  }

  // A label stays with its block, in a private copy if the function loses its name.
  Constant *resolve(BasicBlock &block) {
    if (block.getModule() == &source && !isClosed)
      resolve(*block.getParent(), /*forAlias=*/true);
    Constant *label = BlockAddress::get(&block);
    return block.getModule() == &source ? Constant::getNullValue(label->getType()) : label;
  }

  // A function whose body has moved only looks like a declaration.
  bool isDeclared(GlobalValue &theirs) const {
    return theirs.isDeclaration() && !privateCopies.count(&theirs);
  }

  GlobalValue *heirOf(GlobalValue &theirs) {
    if (GlobalValue *known = settled.lookup(&theirs))
      return known;
    GlobalValue *ours = namesakes.lookup(&theirs), *heir = ours;
    auto *function = dyn_cast<Function>(&theirs);
    if (isClosed)
      return ours;
    if (function && function->getIntrinsicID()) {
      heir = declareIntrinsic(*function, ours);
    } else if (choices.fates.lookup(&theirs) != Fate::Left) {
      heir = theirs.hasAppendingLinkage() ? join(cast<GlobalVariable>(theirs), ours)
                                          : define(theirs);
      claimName(*heir, theirs);
      joinComdat(*heir, theirs);
      if (ours)
        tell(*ours, *heir);
    } else if (!ours) {
      heir = declare(theirs);
      claimName(*heir, theirs);
    }
    return settled[&theirs] = heir;
  }

  GlobalValue *privateCopyOf(GlobalValue &theirs) {
    if (GlobalValue *known = privateCopies.lookup(&theirs))
      return known;
    GlobalValue *copy = define(theirs);
    makePrivate(*copy);
    copy->setName(theirs.getName() + ".own");
    return privateCopies[&theirs] = copy;
  }

  static void makePrivate(GlobalValue &symbol) {
    symbol.setDLLStorageClass(GlobalValue::DefaultStorageClass);
    symbol.setLinkage(GlobalValue::PrivateLinkage);
  }

  // An external declaration with no name.
  GlobalObject *addBlank(const GlobalValue &like, Type *type) {
    if (auto *signature = dyn_cast<FunctionType>(type))
      return Function::Create(signature, GlobalValue::ExternalLinkage, like.getAddressSpace(), "",
                              &destination);
    return new GlobalVariable(destination, type, /*isConstant=*/false, GlobalValue::ExternalLinkage,
                              nullptr, "", nullptr, like.getThreadLocalMode(),
                              like.getAddressSpace());
  }

  // Has all of a function or variable but its name, linkage, comdat and contents.
  GlobalObject *addShell(GlobalObject &theirs, Type *type) {
    GlobalObject *shell = addBlank(theirs, type);
    if (auto *function = dyn_cast<Function>(shell)) {
      function->copyAttributesFrom(cast<Function>(&theirs));
      function->setAttributes(mapTypes(function->getAttributes()));
    } else {
      auto *variable = cast<GlobalVariable>(shell);
      variable->copyAttributesFrom(cast<GlobalVariable>(&theirs));
      variable->setConstant(cast<GlobalVariable>(theirs).isConstant());
    }
    return shell;
  }

  AttributeList mapTypes(AttributeList list) {
    AttributeList mapped = list;
    for (unsigned index : list.indexes())
      for (Attribute attribute : list.getAttributes(index))
        if (attribute.isTypeAttribute() && attribute.getValueAsType())
          mapped = mapped.replaceAttributeTypeAtIndex(source.getContext(), index,
                                                      attribute.getKindAsEnum(),
                                                      types.remapType(attribute.getValueAsType()));
    return mapped;
  }

  GlobalValue *declare(GlobalValue &theirs) {
    Type *type = types.remapType(theirs.getValueType());
    // A definition gets here if it was lost with its comdat.
    if (!isDeclared(theirs))
      return addBlank(theirs, type);
    GlobalObject *copy = addShell(cast<GlobalObject>(theirs), type);
    copy->setLinkage(theirs.getLinkage());
    unfinished.push_back({copy, &theirs});
    return copy;
  }

  // The name of an intrinsic spells its types, and a struct's name may have changed.
  GlobalValue *declareIntrinsic(Function &theirs, GlobalValue *ours) {
    Type *type = types.remapType(theirs.getFunctionType());
    if (ours && ours->getValueType() == type)
      return ours;
    auto *copy = cast<Function>(addShell(theirs, type));
    copy->setName(theirs.getName());
    auto renamed = Intrinsic::remangleIntrinsicFunction(copy);
    if (!renamed)
      return copy;
    copy->eraseFromParent();
    return *renamed;
  }

  GlobalValue *define(GlobalValue &theirs) {
    Type *type = types.remapType(theirs.getValueType());
    unsigned space = theirs.getAddressSpace();
    GlobalValue *copy;
    if (auto *alias = dyn_cast<GlobalAlias>(&theirs)) {
      auto *made = GlobalAlias::create(type, space, GlobalValue::ExternalLinkage, "", &destination);
      made->copyAttributesFrom(alias);
      copy = made;
    } else if (auto *indirect = dyn_cast<GlobalIFunc>(&theirs)) {
      auto *made =
          GlobalIFunc::create(type, space, GlobalValue::ExternalLinkage, "", nullptr, &destination);
      made->copyAttributesFrom(indirect);
      copy = made;
    } else {
      copy = addShell(cast<GlobalObject>(theirs), type);
    }
    copy->setLinkage(theirs.getLinkage());
    // The blocks move at once, since a constant may take the address of one.
    if (auto *function = dyn_cast<Function>(&theirs)) {
      cast<Function>(copy)->stealArgumentListFrom(*function);
      for (BasicBlock &block : make_early_inc_range(*function)) {
        block.removeFromParent();
        block.insertInto(cast<Function>(copy));
      }
    }
    unfinished.push_back({copy, &theirs});
    return copy;
  }

  static SmallVector<Constant *, 8> elementsOf(const GlobalValue *array) {
    SmallVector<Constant *, 8> elements;
    if (array && !array->isDeclaration())
      for (unsigned i = 0; i < array->getValueType()->getArrayNumElements(); ++i)
        elements.push_back(cast<GlobalVariable>(array)->getInitializer()->getAggregateElement(i));
    return elements;
  }

  // A constructor that names the data it sets up goes if that data does.
  SmallVector<Constant *, 8> wantedElementsOf(const GlobalValue &theirs) const {
    SmallVector<Constant *, 8> elements = elementsOf(&theirs);
    if (theirs.getName() == "llvm.global_ctors" || theirs.getName() == "llvm.global_dtors")
      erase_if(elements, [&](Constant *entry) {
        Constant *data = entry->getAggregateElement(2);
        auto *symbol = data ? dyn_cast<GlobalValue>(data->stripPointerCasts()) : nullptr;
        return symbol && choices.fates.lookup(symbol) == Fate::Left;
      });
    return elements;
  }

  GlobalValue *join(GlobalVariable &theirs, GlobalValue *ours) {
    Type *element = types.remapType(theirs.getValueType()->getArrayElementType());
    size_t len = elementsOf(ours).size() + wantedElementsOf(theirs).size();
    GlobalObject *joined = addShell(theirs, ArrayType::get(element, len));
    joined->setLinkage(GlobalValue::AppendingLinkage);
    unfinished.push_back({joined, &theirs});
    return joined;
  }

  // A local symbol steps aside for a shared one.
  void claimName(GlobalValue &heir, const GlobalValue &theirs) {
    GlobalValue *holder =
        theirs.hasLocalLinkage() ? nullptr : destination.getNamedValue(theirs.getName());
    if (holder)
      holder->setName("");
    heir.setName(theirs.getName());
    if (holder && holder->hasLocalLinkage())
      holder->setName(theirs.getName());
  }

  void joinComdat(GlobalValue &heir, const GlobalValue &theirs) {
    const Comdat *comdat = theirs.getComdat();
    if (auto *object = dyn_cast<GlobalObject>(&heir); object && comdat && !isa<GlobalIFunc>(heir)) {
      Comdat *ours = destination.getOrInsertComdat(comdat->getName());
      if (ours->getUsers().empty())
        ours->setSelectionKind(comdat->getSelectionKind());
      object->setComdat(ours);
    }
  }

  void emptyDisplacedComdats() {
    if (choices.displaced.empty())
      return;
    SmallVector<GlobalValue *, 8> members;
    for (GlobalValue &ours : destination.global_values())
      if (choices.displaced.count(ours.getComdat()))
        members.push_back(&ours);
    for (GlobalValue *member : members) {
      if (auto *object = dyn_cast<GlobalObject>(member))
        object->setComdat(nullptr);
      if (member->hasLocalLinkage())
        continue;
      GlobalObject *declaration = addBlank(*member, member->getValueType());
      declaration->takeName(member);
      tell(*member, *declaration);
    }
  }

  // In a comdat that is not deduplicated, the data that loses its name still takes up its place.
  void keepBothIfAsked(GlobalValue &theirs) {
    auto *ours = dyn_cast_or_null<GlobalVariable>(namesakes.lookup(&theirs));
    if (!ours || !ours->hasComdat() || !isa<GlobalVariable>(theirs) || !theirs.hasComdat() ||
        theirs.getComdat()->getSelectionKind() != Comdat::NoDeduplicate)
      return;
    if (choices.fates.lookup(&theirs) == Fate::Left)
      return joinComdat(*privateCopyOf(theirs), theirs);
    auto *copy = cast<GlobalVariable>(addShell(*ours, ours->getValueType()));
    copy->setInitializer(ours->getInitializer());
    copy->setComdat(ours->getComdat());
    makePrivate(*copy);
  }

  // Leaves each of two namesakes with only the promises that both make.
  static void reconcile(GlobalValue &ours, GlobalValue &theirs) {
    if (ours.hasAppendingLinkage() || theirs.hasAppendingLinkage())
      return;
    auto *own = dyn_cast<GlobalVariable>(&ours), *their = dyn_cast<GlobalVariable>(&theirs);
    if (own && their && own->isDeclaration() && their->isDeclaration() && !their->isConstant())
      own->setConstant(false);
    if (own && their && own->hasCommonLinkage() && their->hasCommonLinkage() &&
        (own->getAlign() || their->getAlign())) {
      Align larger = std::max(own->getAlign().valueOrOne(), their->getAlign().valueOrOne());
      own->setAlignment(MaybeAlign(larger));
      their->setAlignment(MaybeAlign(larger));
    }
    auto visibility = ours.hasDefaultVisibility() || theirs.hasHiddenVisibility()
                          ? theirs.getVisibility()
                          : ours.getVisibility();
    auto unnamed = GlobalValue::getMinUnnamedAddr(ours.getUnnamedAddr(), theirs.getUnnamedAddr());
    for (GlobalValue *symbol : {&ours, &theirs}) {
      symbol->setVisibility(visibility);
      symbol->setUnnamedAddr(unnamed);
    }
    if (auto *function = dyn_cast<Function>(&ours))
      allowCallbacks(*function);
  }

  // `nocallback` speaks of the caller's module, which is now a larger one.
  static void allowCallbacks(Function &function) {
    if (!function.isIntrinsic())
      function.removeFnAttr(Attribute::NoCallback);
  }

  void finish(GlobalValue &copy, GlobalValue &theirs) {
    if (auto *function = dyn_cast<Function>(&copy))
      finishFunction(*function);
    else if (auto *alias = dyn_cast<GlobalAlias>(&copy))
      alias->setAliasee(aliasMapper.mapConstant(*cast<GlobalAlias>(theirs).getAliasee()));
    else if (auto *indirect = dyn_cast<GlobalIFunc>(&copy))
      indirect->setResolver(aliasMapper.mapConstant(*cast<GlobalIFunc>(theirs).getResolver()));
    else if (!theirs.isDeclaration())
      cast<GlobalVariable>(copy).setInitializer(contentsOf(cast<GlobalVariable>(theirs), copy));
    if (auto *object = dyn_cast<GlobalObject>(&theirs)) {
      SmallVector<std::pair<unsigned, MDNode *>, 2> attachments;
      object->getAllMetadata(attachments);
      for (auto [kind, node] : attachments)
        cast<GlobalObject>(copy).addMetadata(kind, *mapper.mapMDNode(*node));
    }
    // The members of a comdat come together.
    if (auto found = optionalMembers.find(theirs.getComdat()); found != optionalMembers.end())
      for (GlobalValue *member : std::exchange(found->second, {}))
        if (choices.fates.lookup(member) == Fate::TakenIfUsed)
          heirOf(*member);
  }

  void finishFunction(Function &function) {
    allowCallbacks(function);
    if (function.empty()) {
      // Even a declaration can have prefix data.
      for (Use &operand : function.operands())
        operand = mapper.mapValue(*operand);
      return;
    }
    mapper.remapFunction(function);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        call->removeFnAttr(Attribute::NoCallback);
  }

  Constant *contentsOf(GlobalVariable &theirs, GlobalValue &copy) {
    if (!theirs.hasAppendingLinkage())
      return mapper.mapConstant(*theirs.getInitializer());
    SmallVector<Constant *, 8> elements = elementsOf(namesakes.lookup(&theirs));
    for (Constant *element : wantedElementsOf(theirs))
      elements.push_back(mapper.mapConstant(*element));
    return ConstantArray::get(cast<ArrayType>(copy.getValueType()), elements);
  }

  // A mention here brings no symbol along.
  void moveNamedMetadata() {
    isClosed = true;
    mapper.addFlags(RF_NullMapMissingGlobalValues);
    for (NamedMDNode &list : source.named_metadata()) {
      bool isFlags = &list == source.getModuleFlagsMetadata();
      NamedMDNode *ours = isFlags ? nullptr : destination.getOrInsertNamedMetadata(list.getName());
      for (unsigned i = 0; i < list.getNumOperands(); ++i) {
        MDNode *mapped = mapper.mapMDNode(*list.getOperand(i));
        if (ours)
          ours->addOperand(mapped);
        else
          list.setOperand(i, mapped);
      }
    }
  }

  void restoreOrderOfVariables() {
    for (GlobalVariable &theirs : source.globals()) {
      auto *heir = dyn_cast_or_null<GlobalVariable>(settled.lookup(&theirs));
      if (heir && heir != namesakes.lookup(&theirs))
        compat::moveToEnd(*heir);
    }
  }

  Module &destination, &source;
  TypeMap &types;
  const Choices &choices;
  LcSink heirs;

  // Each has symbols of the destination under those of the source.
  DenseMap<const GlobalValue *, GlobalValue *> namesakes, settled, privateCopies;
  DenseMap<const Comdat *, SmallVector<GlobalValue *, 2>> optionalMembers;
  // Each copy with its original.
  SmallVector<std::pair<GlobalValue *, GlobalValue *>, 8> unfinished;
  bool isClosed = false;

  const RemapFlags inPlace = RF_ReuseAndMutateDistinctMDs | RF_IgnoreMissingLocals;
  ValueToValueMapTy values, aliasValues;
  Resolver resolver{*this, false}, aliasResolver{*this, true};
  ValueMapper mapper{values, inPlace, &types, &resolver};
  ValueMapper aliasMapper{aliasValues, inPlace, &types, &aliasResolver};
};

// Arm and Thumb code can share a module, and its assembly starts in the mode of the triple.
StringRef modeOf(const Triple &triple) {
  if (triple.isThumb())
    return ".text\n.balign 2\n.thumb\n";
  return triple.isARM() ? ".text\n.balign 4\n.arm\n" : "";
}

void joinTargets(Module &destination, const Module &source) {
  Triple ours(destination.getTargetTriple()), theirs(source.getTargetTriple());
  compat::appendAssembly(destination, source, modeOf(theirs));
  if (!theirs.str().empty())
    LLVMSetTarget(wrap(&destination),
                  (ours.str().empty() ? theirs.str() : theirs.merge(ours)).c_str());
}

} // namespace
} // namespace linking

void lc_module_named_structs(LLVMModuleRef module, LcSink types) {
  TypeFinder found;
  found.run(*unwrap(module), /*onlyNamed=*/true);
  for (StructType *record : found)
    linking::putPointer(types, wrap(record));
}

void lc_struct_set_name(LLVMTypeRef type, LcStr name) {
  unwrap<StructType>(type)->setName(view(name));
}

bool lc_link(LLVMModuleRef destination, LLVMModuleRef source, const LcStructPair *structs,
             size_t len, LcSink heirs, LcSink error) {
  ArrayRef<LcStructPair> pairs(structs, len);
  linking::TypeMap types;
  for (LcStructPair pair : pairs)
    types.targets[unwrap(pair.source)] = unwrap(pair.target);
  linking::Choices choices;
  if (!linking::choose(*unwrap(destination), *unwrap(source), types, choices, error))
    return false;
  for (LcStructPair pair : pairs)
    types.fill(*unwrap<StructType>(pair.target), *unwrap<StructType>(pair.source));
  linking::joinTargets(*unwrap(destination), *unwrap(source));
  linking::Mover(*unwrap(destination), *unwrap(source), types, choices, heirs).run();
  return true;
}

void lc_module_set_flags(LLVMModuleRef module, const LLVMMetadataRef *flags, size_t len) {
  NamedMDNode *list = unwrap(module)->getOrInsertModuleFlagsMetadata();
  list->clearOperands();
  for (size_t i = 0; i < len; ++i)
    list->addOperand(unwrap<MDNode>(flags[i]));
}

static SmallVector<GlobalValue *, 2> aliasesOf(GlobalValue &symbol) {
  SmallSetVector<User *, 4> reached;
  SmallVector<GlobalValue *, 2> aliases;
  reached.insert(&symbol);
  for (size_t next = 0; next < reached.size(); ++next)
    for (User *user : reached[next]->users()) {
      if (isa<GlobalAlias, GlobalIFunc>(user))
        aliases.push_back(cast<GlobalValue>(user));
      else if (isa<ConstantExpr>(user))
        reached.insert(user);
    }
  return aliases;
}

bool lc_symbol_leave_to_aliases(LLVMValueRef raw, LLVMValueRef rawHeir) {
  auto *symbol = dyn_cast<GlobalObject>(unwrap(raw));
  auto *heir = unwrap<GlobalValue>(rawHeir);
  if (!symbol || symbol->isDeclaration() || heir->isDeclaration() ||
      (!symbol->isInterposable() && isa<GlobalObject>(heir)))
    return false;
  SmallVector<GlobalValue *, 2> aliases = aliasesOf(*symbol);
  if (aliases.empty())
    return false;
  // The aliases may share their constants with other users, so they wait at a stand-in.
  auto *standIn = new GlobalVariable(*symbol->getParent(), Type::getInt8Ty(symbol->getContext()),
                                     false, GlobalValue::ExternalLinkage, nullptr, "", nullptr,
                                     GlobalValue::NotThreadLocal, symbol->getAddressSpace());
  {
    ValueToValueMapTy values;
    values[symbol] = ConstantExpr::getBitCast(standIn, symbol->getType());
    for (GlobalValue *alias : aliases)
      alias->setOperand(0, MapValue(cast<Constant>(alias->getOperand(0)), values));
  }
  Constant *successor = ConstantExpr::getPointerBitCastOrAddrSpaceCast(heir, symbol->getType());
  symbol->replaceUsesWithIf(successor, [](Use &use) { return !isa<BlockAddress>(use.getUser()); });
  if (symbol->isUsedByMetadata())
    ValueAsMetadata::handleRAUW(symbol, successor);
  standIn->replaceAllUsesWith(ConstantExpr::getBitCast(symbol, standIn->getType()));
  standIn->eraseFromParent();
  symbol->setComdat(nullptr);
  symbol->setDLLStorageClass(GlobalValue::DefaultStorageClass);
  symbol->setLinkage(GlobalValue::PrivateLinkage);
  symbol->setName(heir->getName() + ".own");
  return true;
}
