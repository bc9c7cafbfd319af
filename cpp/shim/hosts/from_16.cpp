// What LLVM 16 took away.

#include "../shim.h"

#include "llvm/IR/ConstantFold.h"

namespace {

std::unique_ptr<StandardInstrumentations> newInstrumentation(LLVMContext &context,
                                                             const PassOptions &options) {
  return std::make_unique<StandardInstrumentations>(context, options.logs, options.verifiesEach);
}

bool setInlinerThreshold(PipelineTuningOptions &tuning, int threshold) {
  tuning.InlinerThreshold = threshold;
  return true;
}

} // namespace

FUNCTION_PASS(SHIM(LLVMAddAggressiveInstCombinerPass), "aggressive-instcombine")
MODULE_PASS(SHIM(LLVMAddPruneEHPass), "cgscc(function-attrs),function(simplifycfg)")
PASS_GROUP(SHIM(LLVMInitializeAggressiveInstCombiner), InstCombine)
PASS_GROUP(SHIM(LLVMInitializeInstrumentation), TransformUtils)
PASS_GROUP(SHIM(LLVMInitializeObjCARCOpts), TransformUtils)

EXPORT Constant *SHIM(LLVMConstFNeg)(Constant *value) {
  return required(THIS_FUNCTION, ConstantFoldUnaryInstruction(Instruction::FNeg, value));
}

// The functions that take a type from a pointer.

EXPORT GlobalAlias *SHIM(LLVMAddAlias)(Module *module, PointerType *type, Constant *aliasee,
                                       const char *name) {
  return GlobalAlias::create(pointeeOf(THIS_FUNCTION, PoisonValue::get(type)),
                             type->getAddressSpace(), GlobalValue::ExternalLinkage, name, aliasee,
                             module);
}

EXPORT Value *SHIM(LLVMBuildGEP)(Builder *builder, Value *pointer, Value **indices, unsigned count,
                                 const char *name) {
  return builder->CreateGEP(pointeeOf(THIS_FUNCTION, pointer), pointer, {indices, count}, name);
}

EXPORT Value *SHIM(LLVMBuildInBoundsGEP)(Builder *builder, Value *pointer, Value **indices,
                                         unsigned count, const char *name) {
  return builder->CreateInBoundsGEP(pointeeOf(THIS_FUNCTION, pointer), pointer, {indices, count},
                                    name);
}

EXPORT Value *SHIM(LLVMBuildInvoke)(Builder *builder, Value *callee, Value **arguments,
                                    unsigned count, BasicBlock *normal, BasicBlock *unwind,
                                    const char *name) {
  return builder->CreateInvoke(cast<FunctionType>(pointeeOf(THIS_FUNCTION, callee)), callee, normal,
                               unwind, ArrayRef<Value *>(arguments, count), name);
}

EXPORT Value *SHIM(LLVMBuildLoad)(Builder *builder, Value *pointer, const char *name) {
  return builder->CreateLoad(pointeeOf(THIS_FUNCTION, pointer), pointer, name);
}

EXPORT Value *SHIM(LLVMBuildPtrDiff)(Builder *builder, Value *left, Value *right,
                                     const char *name) {
  return builder->CreatePtrDiff(pointeeOf(THIS_FUNCTION, left), left, right, name);
}

EXPORT Value *SHIM(LLVMBuildStructGEP)(Builder *builder, Value *pointer, unsigned field,
                                       const char *name) {
  return builder->CreateStructGEP(pointeeOf(THIS_FUNCTION, pointer), pointer, field, name);
}

EXPORT LLVMValueRef SHIM(LLVMConstGEP)(Value *pointer, LLVMValueRef *indices, unsigned count) {
  return LLVMConstGEP2(wrap(pointeeOf(THIS_FUNCTION, pointer)), wrap(pointer), indices, count);
}

EXPORT LLVMValueRef SHIM(LLVMConstInBoundsGEP)(Value *pointer, LLVMValueRef *indices,
                                               unsigned count) {
  return LLVMConstInBoundsGEP2(wrap(pointeeOf(THIS_FUNCTION, pointer)), wrap(pointer), indices,
                               count);
}
