// What came in LLVM 18.

#include "../shim.h"

#include "llvm-c/TargetMachine.h"
#include "llvm/ExecutionEngine/JITEventListener.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h"

namespace {

struct MachineOptions {
  std::string processor, features, abi;
  unsigned level = LLVMCodeGenLevelDefault;
  unsigned relocation = LLVMRelocDefault, codeModel = LLVMCodeModelDefault;
};

// Calls `visit` with the instruction as its own class.
template <typename Visit> auto visitOrdered(Value *instruction, Visit visit) {
  if (auto *load = dyn_cast<LoadInst>(instruction))
    return visit(load);
  if (auto *store = dyn_cast<StoreInst>(instruction))
    return visit(store);
  if (auto *fence = dyn_cast<FenceInst>(instruction))
    return visit(fence);
  return visit(cast<AtomicRMWInst>(instruction));
}

const char *counted(StringRef text, size_t *length) {
  *length = text.size();
  return text.data();
}

} // namespace

// Target machines

EXPORT MachineOptions *SHIM(LLVMCreateTargetMachineOptions)() { return new MachineOptions; }
EXPORT void SHIM(LLVMDisposeTargetMachineOptions)(MachineOptions *options) { delete options; }

#define MACHINE_OPTION(function, type, field)                                                      \
  EXPORT void function(MachineOptions *options, type value) { options->field = value; }

MACHINE_OPTION(SHIM(LLVMTargetMachineOptionsSetABI), const char *, abi)
MACHINE_OPTION(SHIM(LLVMTargetMachineOptionsSetCPU), const char *, processor)
MACHINE_OPTION(SHIM(LLVMTargetMachineOptionsSetCodeGenOptLevel), unsigned, level)
MACHINE_OPTION(SHIM(LLVMTargetMachineOptionsSetCodeModel), unsigned, codeModel)
MACHINE_OPTION(SHIM(LLVMTargetMachineOptionsSetFeatures), const char *, features)
MACHINE_OPTION(SHIM(LLVMTargetMachineOptionsSetRelocMode), unsigned, relocation)

// The C enums have the members of the C++ ones in order, after those for a default.
EXPORT TargetMachine *SHIM(LLVMCreateTargetMachineWithOptions)(Target *target, const char *triple,
                                                               MachineOptions *given) {
  TargetOptions options;
  options.MCOptions.ABIName = given->abi;
  compat::Maybe<Reloc::Model> relocation;
  if (given->relocation >= LLVMRelocStatic)
    relocation = Reloc::Model(given->relocation - LLVMRelocStatic);
  compat::Maybe<CodeModel::Model> codeModel;
  if (given->codeModel >= LLVMCodeModelTiny)
    codeModel = CodeModel::Model(given->codeModel - LLVMCodeModelTiny);
  return target->createTargetMachine(triple, given->processor, given->features, options, relocation,
                                     codeModel, compat::CodegenLevel(given->level),
                                     given->codeModel == LLVMCodeModelJITDefault);
}

EXPORT void SHIM(LLVMSetTargetMachineFastISel)(TargetMachine *machine, LLVMBool on) {
  machine->setFastISel(on);
}

EXPORT void SHIM(LLVMSetTargetMachineGlobalISel)(TargetMachine *machine, LLVMBool on) {
  machine->setGlobalISel(on);
}

EXPORT void SHIM(LLVMSetTargetMachineGlobalISelAbort)(TargetMachine *machine, unsigned mode) {
  constexpr GlobalISelAbortMode modes[] = {GlobalISelAbortMode::Enable,
                                           GlobalISelAbortMode::Disable,
                                           GlobalISelAbortMode::DisableWithDiag};
  machine->setGlobalISelAbort(modes[mode]);
}

EXPORT void SHIM(LLVMSetTargetMachineMachineOutliner)(TargetMachine *machine, LLVMBool on) {
  machine->setMachineOutliner(on);
}

// Inline assembly

EXPORT const char *SHIM(LLVMGetInlineAsmAsmString)(InlineAsm *code, size_t *length) {
  return counted(code->getAsmString(), length);
}

EXPORT const char *SHIM(LLVMGetInlineAsmConstraintString)(InlineAsm *code, size_t *length) {
  return counted(code->getConstraintString(), length);
}

EXPORT LLVMBool SHIM(LLVMGetInlineAsmCanUnwind)(InlineAsm *code) { return code->canThrow(); }
EXPORT unsigned SHIM(LLVMGetInlineAsmDialect)(InlineAsm *code) { return code->getDialect(); }
EXPORT Type *SHIM(LLVMGetInlineAsmFunctionType)(InlineAsm *code) { return code->getFunctionType(); }

EXPORT LLVMBool SHIM(LLVMGetInlineAsmHasSideEffects)(InlineAsm *code) {
  return code->hasSideEffects();
}

EXPORT LLVMBool SHIM(LLVMGetInlineAsmNeedsAlignedStack)(InlineAsm *code) {
  return code->isAlignStack();
}

// Calls

EXPORT OperandBundleDef *SHIM(LLVMCreateOperandBundle)(const char *tag, size_t length,
                                                       Value **inputs, unsigned count) {
  return new OperandBundleDef(std::string(tag, length), ArrayRef<Value *>(inputs, count));
}

EXPORT void SHIM(LLVMDisposeOperandBundle)(OperandBundleDef *bundle) { delete bundle; }

EXPORT const char *SHIM(LLVMGetOperandBundleTag)(OperandBundleDef *bundle, size_t *length) {
  return counted(bundle->getTag(), length);
}

EXPORT unsigned SHIM(LLVMGetNumOperandBundleArgs)(OperandBundleDef *bundle) {
  return bundle->input_size();
}

EXPORT Value *SHIM(LLVMGetOperandBundleArgAtIndex)(OperandBundleDef *bundle, unsigned index) {
  return bundle->inputs()[index];
}

EXPORT unsigned SHIM(LLVMGetNumOperandBundles)(CallBase *call) {
  return call->getNumOperandBundles();
}

EXPORT OperandBundleDef *SHIM(LLVMGetOperandBundleAtIndex)(CallBase *call, unsigned index) {
  return new OperandBundleDef(call->getOperandBundleAt(index));
}

EXPORT Value *SHIM(LLVMBuildInvokeWithOperandBundles)(Builder *builder, FunctionType *type,
                                                      Value *callee, Value **arguments,
                                                      unsigned count, BasicBlock *normal,
                                                      BasicBlock *unwind,
                                                      OperandBundleDef **bundles,
                                                      unsigned bundleCount, const char *name) {
  return builder->CreateInvoke(type, callee, normal, unwind, ArrayRef<Value *>(arguments, count),
                               copyBundles(bundles, bundleCount), name);
}

EXPORT unsigned SHIM(LLVMGetTailCallKind)(CallInst *call) { return call->getTailCallKind(); }

EXPORT void SHIM(LLVMSetTailCallKind)(CallInst *call, unsigned kind) {
  call->setTailCallKind(CallInst::TailCallKind(kind));
}

// Atomics. The host has these functions for fewer instructions, and misreads the others.

EXPORT unsigned SHIM(LLVMGetOrdering)(Value *instruction) {
  return unsigned(visitOrdered(instruction, [](auto *access) { return access->getOrdering(); }));
}

EXPORT void SHIM(LLVMSetOrdering)(Value *instruction, unsigned ordering) {
  visitOrdered(instruction, [=](auto *access) { access->setOrdering(AtomicOrdering(ordering)); });
}

EXPORT LLVMBool SHIM(LLVMIsAtomicSingleThread)(Instruction *instruction) {
  return instruction->isAtomic() && *getAtomicSyncScopeID(instruction) == SyncScope::SingleThread;
}

EXPORT void SHIM(LLVMSetAtomicSingleThread)(Instruction *instruction, LLVMBool oneThread) {
  setScope(*instruction, oneThread ? SyncScope::SingleThread : SyncScope::System);
}

EXPORT LLVMErrorRef SHIM(LLVMOrcLLJITEnableDebugSupport)(orc::LLJIT *jit) {
  auto *layer = dyn_cast<orc::RTDyldObjectLinkingLayer>(&jit->getObjLinkingLayer());
  if (!layer)
    return newError("LLVMOrcLLJITEnableDebugSupport of LLVM " + Twine(guest()) +
                    " cannot run on the host, LLVM " + Twine(host) +
                    ": it tells a debugger only of objects that RuntimeDyld links");
  layer->setProcessAllSections(true);
  layer->registerJITEventListener(*JITEventListener::createGDBRegistrationListener());
  return nullptr;
}

// The host's own put their helpers at the end of the block, wherever the builder is.

EXPORT Value *SHIM(LLVMBuildArrayMalloc)(Builder *builder, Type *type, Value *count,
                                         const char *name) {
  Type *number = builder->getInt32Ty();
  Value *size = builder->CreateTrunc(ConstantExpr::getSizeOf(type), number);
  if (count)
    size = builder->CreateMul(builder->CreateIntCast(count, number, false), size, "mallocsize");
  FunctionCallee function = builder->GetInsertBlock()->getModule()->getOrInsertFunction(
      "malloc", builder->getPtrTy(), number);
  if (auto *declared = dyn_cast<Function>(function.getCallee()))
    declared->setReturnDoesNotAlias();
  CallInst *call = builder->CreateCall(function, size, name);
  call->setTailCall();
  return call;
}

EXPORT Value *SHIM(LLVMBuildMalloc)(Builder *builder, Type *type, const char *name) {
  return lc_shim_LLVMBuildArrayMalloc(builder, type, nullptr, name);
}

EXPORT Value *SHIM(LLVMBuildFree)(Builder *builder, Value *address) {
  Module *module = builder->GetInsertBlock()->getModule();
  CallInst *call = builder->CreateCall(
      module->getOrInsertFunction("free", builder->getVoidTy(), builder->getPtrTy()), address);
  call->setTailCall();
  return call;
}
