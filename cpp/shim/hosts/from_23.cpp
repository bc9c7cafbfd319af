// What LLVM 23 took away or changed.

#include "../shim.h"

namespace {

// `mergereturn`: leaves a function at most one `ret` and one `unreachable`.
struct MergeExits : PassInfoMixin<MergeExits> {
  template <typename Exit> static bool merge(Function &function, StringRef name) {
    SmallVector<Instruction *, 8> exits;
    for (BasicBlock &block : function)
      if (isa<Exit>(block.getTerminator()) && !block.getTerminatingMustTailCall())
        exits.push_back(block.getTerminator());
    if (exits.size() < 2)
      return false;
    Builder last(BasicBlock::Create(function.getContext(), name, &function));
    Instruction *merged = exits[0]->clone();
    PHINode *result = nullptr;
    if (merged->getNumOperands() != 0) {
      result = last.CreatePHI(function.getReturnType(), exits.size(), "UnifiedRetVal");
      merged->setOperand(0, result);
    }
    last.Insert(merged);
    for (Instruction *exit : exits) {
      if (result)
        result->addIncoming(exit->getOperand(0), exit->getParent());
      Builder(exit).CreateBr(last.GetInsertBlock());
      exit->eraseFromParent();
    }
    return true;
  }

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    bool changed = merge<UnreachableInst>(function, "UnifiedUnreachableBlock");
    changed |= merge<ReturnInst>(function, "UnifiedReturnBlock");
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

void registerLostPasses(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name != "mergereturn")
          return false;
        passes.addPass(MergeExits());
        return true;
      });
}

} // namespace

// The host keeps the bits that do not fit, and so makes a number that its type does not have.
EXPORT Constant *SHIM(LLVMConstInt)(Type *type, uint64_t number, LLVMBool isSigned) {
  return ConstantInt::get(type, number, isSigned, /*ImplicitTrunc=*/true);
}

#define SCALAR_TEST(function, Class)                                                               \
  EXPORT Value *function(Value *value) {                                                           \
    return isa_and_nonnull<Class>(value) && !isWholeSplat(value) ? value : nullptr;                \
  }

#define VECTOR_TEST(function, Class, isZero)                                                       \
  EXPORT Value *function(Value *value) {                                                           \
    bool wasOne = isWholeSplat(value) && cast<Constant>(value)->isNullValue() == isZero;           \
    return wasOne || isa_and_nonnull<Class>(value) ? value : nullptr;                              \
  }

SCALAR_TEST(SHIM(LLVMIsAConstantFP), ConstantFP)
SCALAR_TEST(SHIM(LLVMIsAConstantInt), ConstantInt)
SCALAR_TEST(SHIM(LLVMIsAConstantPointerNull), ConstantPointerNull)
VECTOR_TEST(SHIM(LLVMIsAConstantAggregateZero), ConstantAggregateZero, true)
VECTOR_TEST(SHIM(LLVMIsAConstantDataSequential), ConstantDataSequential, false)
VECTOR_TEST(SHIM(LLVMIsAConstantDataVector), ConstantDataVector, false)

EXPORT Constant *SHIM(LLVMGetElementAsConstant)(Constant *aggregate, unsigned index) {
  return aggregate->getAggregateElement(index);
}

// The host's verifier wants every subprogram to have a type.
EXPORT LLVMMetadataRef SHIM(LLVMDIBuilderCreateFunction)(
    LLVMDIBuilderRef builder, LLVMMetadataRef scope, const char *name, size_t nameLength,
    const char *symbol, size_t symbolLength, LLVMMetadataRef file, unsigned line,
    LLVMMetadataRef type, LLVMBool isLocal, LLVMBool isDefinition, unsigned scopeLine,
    LLVMDIFlags flags, LLVMBool isOptimized) {
  if (!type)
    type = LLVMDIBuilderCreateSubroutineType(builder, file, nullptr, 0, LLVMDIFlagZero);
  return ORIGINAL(LLVMDIBuilderCreateFunction)(builder, scope, name, nameLength, symbol,
                                               symbolLength, file, line, type, isLocal,
                                               isDefinition, scopeLine, flags, isOptimized);
}
