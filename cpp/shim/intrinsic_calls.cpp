// Calls of intrinsics, from the guest's form to the host's.

#include "shim.h"

#include "llvm/IR/AutoUpgrade.h"

namespace {

// Declares the host's intrinsic with this type. If it has no such form, the verifier will say so.
Function *declareOnHost(Module &module, StringRef name, FunctionType *type) {
  Intrinsic::ID id = compat::lookupIntrinsic(("llvm." + name).str());
  SmallVector<Type *, 4> overloads;
  if (!id)
    lc_stop("LLVMBuildCall2", ("the host has no llvm." + name).str().c_str());
  if (Intrinsic::isOverloaded(id) && !compat::matchOverloads(id, type, overloads))
    return Function::Create(type, Function::ExternalLinkage, "llvm." + name, module);
  return compat::declareIntrinsic(&module, id, overloads);
}

FunctionType *typeOfCall(Type *result, ArrayRef<Value *> arguments) {
  SmallVector<Type *, 6> types;
  for (Value *argument : arguments)
    types.push_back(argument->getType());
  return FunctionType::get(result, types, false);
}

CallInst *callHost(GuestCall &call, StringRef name) {
  Function *callee = declareOnHost(call.module, name, typeOfCall(call.result, call.arguments));
  // Some counts became wider.
  for (auto [argument, parameter] : zip(call.arguments, callee->args()))
    if (argument->getType()->isIntegerTy() && parameter.getType()->isIntegerTy())
      argument = call.builder.CreateZExtOrTrunc(argument, parameter.getType());
  return call.builder.CreateCall(callee, call.arguments, call.bundles);
}

Value *asItIs(GuestCall &call) { return callHost(call, hostName(renamedIntrinsics, call.name)); }

// Has the host rewrite the call as it would in an old file. The old declaration is in a module of
// its own, since the new one may have its name.
Value *upgraded(GuestCall &call) {
  Module scratch("", call.module.getContext());
  Function *old = Function::Create(typeOfCall(call.result, call.arguments),
                                   Function::ExternalLinkage, call.fullName, scratch);
  WeakTrackingVH result = call.builder.CreateCall(old, call.arguments, call.bundles);
  // Some rewrites replace the result only if it is used.
  Instruction *user = call.result->isVoidTy() ? nullptr : new FreezeInst(result);
  UpgradeCallsToIntrinsic(old);
  for (Function &added : scratch)
    added.replaceAllUsesWith(
        call.module.getOrInsertFunction(added.getName(), added.getFunctionType()).getCallee());
  if (!user)
    return nullptr;
  Value *value = user->getOperand(0);
  user->deleteValue();
  return value;
}

Value *patchpoint(GuestCall &call) {
  ArrayRef<Type *> fixed = typeOfCall(call.result, call.arguments)->params().take_front(4);
  Function *callee = declareOnHost(call.module, "experimental.patchpoint",
                                   FunctionType::get(call.result, fixed, true));
  return call.builder.CreateCall(callee, call.arguments, call.bundles);
}

// A token for results came in 18. In 22 the result went, which told a resumed part from the first.
Value *coroutineEnd(GuestCall &call) {
  if (call.name == "coro.end")
    call.arguments.resize(host < 18 ? 2 : 3, ConstantTokenNone::get(call.module.getContext()));
  bool hasResult = !call.result->isVoidTy();
  CallInst *end = callHost(call, call.name);
  if (hasResult != end->getType()->isVoidTy())
    return end;
  if (!hasResult)
    return nullptr;
  call.arguments.clear();
  return call.builder.CreateNot(callHost(call, "coro.is_in_ramp"));
}

Value *debugRecord(GuestCall &call) {
  auto operand = [&](unsigned index) {
    return cast<MetadataAsValue>(call.arguments[index])->getMetadata();
  };
  auto *label = dyn_cast<DILabel>(operand(0));
  auto *variable = label ? nullptr : cast<DILocalVariable>(operand(1));
  // The guest may give the call its location later, but a record needs one now.
  DILocalScope *scope = label ? label->getScope() : variable->getScope();
  const DILocation *location = call.builder.getCurrentDebugLocation();
  if (!location || location->getScope()->getSubprogram() != scope->getSubprogram())
    location = DILocation::get(scope->getContext(), label ? label->getLine() : variable->getLine(),
                               0, scope);
  CallInst *placeholder = buildPlaceholder(call.builder);
  DIBuilder builder(call.module);
  if (label) {
    builder.insertLabel(label, location, compat::debugPosition(placeholder));
    return placeholder;
  }
  auto *wrapper = dyn_cast<ValueAsMetadata>(operand(0));
  Value *value = wrapper ? wrapper->getValue() : PoisonValue::get(call.builder.getInt1Ty());
  auto *expression = cast<DIExpression>(operand(2));
  if (call.name == "dbg.addr")
    expression = DIExpression::append(expression, {dwarf::DW_OP_deref});
  describeVariable(builder, call.name == "dbg.declare", value, variable, expression, location,
                   placeholder);
  return placeholder;
}

// From 22 a marker has no size, and is for stack slots only.
Value *lifetimeMarker(GuestCall &call) {
  if (host < 22) {
    call.arguments.insert(call.arguments.begin(), call.builder.getInt64(-1));
    return asItIs(call);
  }
  call.arguments = {call.arguments.back()->stripPointerCasts()};
  return isa<AllocaInst>(call.arguments[0]) ? asItIs(call) : nullptr;
}

// The position of the address in a masked access. Before 22 the alignment follows it.
unsigned maskedAddress(StringRef name) {
  return name == "masked.store" || name == "masked.scatter";
}

Value *maskedAccess(GuestCall &call) {
  unsigned address = maskedAddress(call.name);
  auto *alignment = call.arguments.begin() + address + 1;
  if (host < 22) {
    call.arguments.insert(alignment, call.builder.getInt32(1));
    return asItIs(call);
  }
  uint64_t bytes = cast<ConstantInt>(*alignment)->getZExtValue();
  call.arguments.erase(alignment);
  // For a gather or a scatter, 0 is the natural alignment of a lane.
  Type *lane = (address ? call.arguments[0]->getType() : call.result)->getScalarType();
  Align known = bytes ? Align(bytes) : call.module.getDataLayout().getABITypeAlign(lane);
  CallInst *access = callHost(call, call.name);
  access->addParamAttr(address, Attribute::getWithAlignment(access->getContext(), known));
  return access;
}

Value *poisonFlagMoved(GuestCall &call) {
  auto *first = call.arguments.begin() + 1, *end = call.arguments.end();
  std::rotate(first, host < 17 ? first + 1 : end - 1, end);
  return asItIs(call);
}

// Before 22 there is one intrinsic, whose negative offsets count from the right.
Value *vectorSplice(GuestCall &call) {
  if ((guest() < 22) == (host < 22))
    return asItIs(call);
  auto *constant = dyn_cast<ConstantInt>(call.arguments[2]);
  if (!constant)
    lc_stop("LLVMBuildCall2", "the host splices vectors at constant offsets only");
  int64_t offset = constant->getSExtValue();
  bool fromRight = offset < 0 || call.name == "vector.splice.right";
  if (fromRight && offset == 0)
    return call.arguments[1];
  call.arguments[2] = call.builder.getInt32(uint32_t(fromRight ? -offset : offset));
  if (host >= 22)
    return callHost(call, fromRight ? "vector.splice.right" : "vector.splice.left");
  return callHost(call, renamed(renamedIntrinsics, "vector.splice", 21, host));
}

// The lanes that are masked off are poison, so any value will do for them.
Value *vectorSplat(GuestCall &call) {
  return call.builder.CreateVectorSplat(cast<VectorType>(call.result)->getElementCount(),
                                        call.arguments[0]);
}

constexpr StringLiteral identityPrefix = "llvm_compat_identity_";

// A function that gives back its argument, and that any inliner removes.
Function *identityFor(Function &caller, Type *type) {
  // How vectors are passed depends on the features.
  Attribute processor[] = {caller.getFnAttribute("target-cpu"),
                           caller.getFnAttribute("target-features")};
  Module &module = *caller.getParent();
  for (unsigned number = 0;; ++number) {
    std::string name = (identityPrefix + Twine(number)).str();
    Function *identity = module.getFunction(name);
    if (identity && identity->getReturnType() == type &&
        identity->getFnAttribute("target-cpu") == processor[0] &&
        identity->getFnAttribute("target-features") == processor[1])
      return identity;
    if (identity)
      continue;
    identity = Function::Create(FunctionType::get(type, type, false), Function::InternalLinkage,
                                name, module);
    Builder(BasicBlock::Create(module.getContext(), "", identity)).CreateRet(identity->getArg(0));
    for (auto kind : {Attribute::AlwaysInline, Attribute::NoUnwind, Attribute::WillReturn})
      identity->addFnAttr(kind);
    identity->setDoesNotAccessMemory();
    for (Attribute attribute : processor)
      if (attribute.isValid())
        identity->addFnAttr(attribute);
    return identity;
  }
}

// The guest takes the result for a call, and may go on to give it attributes.
CallInst *lowerCall(Builder &builder, Function &callee, const Form *form, Type *result,
                    ArrayRef<Value *> arguments, ArrayRef<OperandBundleDef> bundles) {
  std::string name = isFacade(&callee) ? nameBehind(callee) : callee.getName().str();
  Module &module = *callee.getParent();
  GuestCall call{builder, module, form ? form->name : "", name, result, {}, bundles};
  call.arguments.append(arguments.begin(), arguments.end());
  Value *value = (form ? form->lower : upgraded)(call);
  if (!value)
    return buildPlaceholder(builder);
  if (isa<CallInst>(value) && !is_contained(arguments, value))
    return cast<CallInst>(value);
  return builder.CreateCall(identityFor(*builder.GetInsertBlock()->getParent(), result), value);
}

bool fits(FunctionType *type, ArrayRef<Value *> arguments) {
  auto hasType = [](Type *type, Value *value) { return value->getType() == type; };
  size_t count = type->getNumParams();
  return (type->isVarArg() ? arguments.size() >= count : arguments.size() == count) &&
         std::equal(type->param_begin(), type->param_end(), arguments.begin(), hasType);
}

// Whether the name is in a family of later intrinsics. Those of a target may be meant for another
// reader of the IR, such as libNVVM.
bool isOfLlvmItself(StringRef name) {
  constexpr const char *families =
      "alloc allow clmul cond convert coro experimental get instrprof loop looptrap masked pdep "
      "pext preserve protected ptrauth readsteadycounter reloc reset set sincospi stackaddress "
      "structured type vector vp";
  return isOneOf(name.drop_front(5).split('.').first, families);
}

// Null if the call is the host's to build.
LLVM_ATTRIBUTE_NOINLINE CallInst *callIntrinsic(Builder &builder, FunctionType *type,
                                                Function &callee, ArrayRef<Value *> arguments,
                                                ArrayRef<OperandBundleDef> bundles) {
  if (!callee.getIntrinsicID() && guest() > host && isOfLlvmItself(callee.getName()))
    lc_stop("LLVMBuildCall2", ("the host has no " + callee.getName()).str().c_str());
  // A module that was read has the host's declaration, which the guest calls in its own way.
  if (!isFacade(&callee) && type == callee.getFunctionType() && fits(type, arguments))
    return nullptr;
  const Form *form = formOf(callee);
  // The verifier tells of arguments that do not fit.
  if (isFacade(&callee)
          ? !fits(callee.getFunctionType(), arguments)
          : !form && !needsUpgrade(callee.getName(), typeOfCall(type->getReturnType(), arguments)))
    return nullptr;
  if (form && !takes(*form, arguments.size()))
    return nullptr;
  return lowerCall(builder, callee, form, type->getReturnType(), arguments, bundles);
}

Value *buildCall(Builder &builder, FunctionType *type, Value *callee, ArrayRef<Value *> arguments,
                 ArrayRef<OperandBundleDef> bundles, const char *name) {
  auto *function = dyn_cast<Function>(callee);
  if (function && function->isIntrinsic())
    if (CallInst *call = callIntrinsic(builder, type, *function, arguments, bundles)) {
      if (!call->getType()->isVoidTy())
        call->setName(name);
      return call;
    }
  return builder.CreateCall(type, callee, arguments, bundles, name);
}

void rebuildCall(CallInst &old, Function &facade) {
  Builder builder(&old);
  SmallVector<OperandBundleDef, 1> bundles;
  old.getOperandBundlesAsDefs(bundles);
  SmallVector<Value *, 6> arguments(old.args());
  CallInst *call = callIntrinsic(builder, old.getFunctionType(), facade, arguments, bundles);
  if (!call)
    return;
  for (unsigned index = 0; index < arguments.size(); ++index)
    noteCallAttribute(*call, index + 1, old.getParamAttr(index, Attribute::Alignment));
  if (!old.getType()->isVoidTy()) {
    call->takeName(&old);
    old.replaceAllUsesWith(call);
  }
  old.eraseFromParent();
}

// For a module whose text was read with facades in it.
void lowerFacades(Module &module) {
  for (Function &function : module)
    if (isFacade(&function))
      for (User *user : make_early_inc_range(function.users()))
        if (auto *call = dyn_cast<CallInst>(user))
          rebuildCall(*call, function);
}

// The index of the attributes of the argument that 22 removed, or 0.
unsigned removedArgument(CallBase &call) {
  Function *callee = call.getCalledFunction();
  const Form *form = callee && callee->isIntrinsic() ? formOf(*callee) : nullptr;
  if (form && form->lower == lifetimeMarker)
    return 1;
  return form && form->lower == maskedAccess ? maskedAddress(form->name) + 2 : 0;
}

// Gives false if the host's call has no such argument.
bool mapCallAttribute(CallBase &call, unsigned &index) {
  if (index == AttributeList::FunctionIndex)
    return true;
  Function *callee = call.getCalledFunction();
  bool isPlaceholder = isa<AssumeInst>(call) && isa<Constant>(call.getArgOperand(0));
  if (index != 0 && (isPlaceholder || (callee && hasPrefix(callee->getName(), identityPrefix))))
    return false;
  unsigned removed = removedArgument(call);
  if (removed && index == removed && guest() < 22)
    return false;
  if (removed && index >= removed)
    index += guest() < 22 ? -1 : 1;
  return true;
}

// From 22 the alignment of a masked access is an attribute of its address.
void noteCallAttribute(CallBase &call, unsigned index, Attribute attribute) {
  if (host < 22 && attribute.hasAttribute(Attribute::Alignment) &&
      removedArgument(call) == index + 1 && index != 0)
    call.setArgOperand(
        index, ConstantInt::get(call.getArgOperand(index)->getType(), attribute.getValueAsInt()));
}

} // namespace

EXPORT Value *SHIM(LLVMBuildCall2)(Builder *builder, FunctionType *type, Value *callee,
                                   Value **arguments, unsigned count, const char *name) {
  return buildCall(*builder, type, callee, {arguments, count}, {}, name);
}

EXPORT Value *SHIM(LLVMBuildCall, <15, <16)(Builder *builder, Value *callee, Value **arguments,
                                            unsigned count, const char *name) {
  auto *type = cast<FunctionType>(pointeeOf(THIS_FUNCTION, callee));
  return buildCall(*builder, type, callee, {arguments, count}, {}, name);
}

EXPORT Value *SHIM(LLVMBuildCallWithOperandBundles)(Builder *builder, FunctionType *type,
                                                    Value *callee, Value **arguments,
                                                    unsigned count, OperandBundleDef **bundles,
                                                    unsigned bundleCount, const char *name) {
  return buildCall(*builder, type, callee, {arguments, count}, copyBundles(bundles, bundleCount),
                   name);
}

EXPORT void SHIM(LLVMSetInstrParamAlignment, 22)(CallBase *call, unsigned index, unsigned bytes) {
  Attribute alignment = Attribute::getWithAlignment(call->getContext(), Align(bytes));
  noteCallAttribute(*call, index, alignment);
  if (mapCallAttribute(*call, index))
    call->addAttributeAtIndex(index, alignment);
}
