// The workload through LLVM's own IRBuilder, which checks nothing in a release build.

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

struct Workload {
  uint32_t functions;
  uint32_t loops;
  bool discardNames;
};

extern "C" void fill_with_irbuilder(LLVMModuleRef raw, Workload workload) {
  Module &module = *unwrap(raw);
  LLVMContext &context = module.getContext();
  IRBuilder<> b(context);
  Type *i64 = b.getInt64Ty();
  Type *pairType = StructType::get(i64, i64);
  Function *mix = Function::Create(FunctionType::get(i64, {i64, i64}, false),
                                   Function::ExternalLinkage, "mix", module);
  auto *type = FunctionType::get(i64, {b.getPtrTy(), b.getPtrTy(), b.getInt1Ty()}, false);
  Value *one = b.getInt64(1);

  for (uint32_t number = 0; number < workload.functions; ++number) {
    Function *function =
        Function::Create(type, Function::ExternalLinkage, "f" + Twine(number), module);
    Value *items = function->getArg(0), *pair = function->getArg(1), *again = function->getArg(2);
    BasicBlock *previous = BasicBlock::Create(context, "", function);
    BasicBlock *current = BasicBlock::Create(context, "", function);
    b.SetInsertPoint(previous);
    b.CreateBr(current);
    Value *previousSum = one;
    for (uint32_t loop = 0; loop < workload.loops; ++loop) {
      BasicBlock *next = BasicBlock::Create(context, "", function);
      b.SetInsertPoint(current);
      PHINode *index = b.CreatePHI(i64, 2, "index");
      Value *slot = b.CreateGEP(i64, items, index, "slot");
      Value *item = b.CreateLoad(i64, slot, "item");
      Value *mixed = b.CreateCall(mix, {b.CreateAdd(item, one), index});
      Value *second = b.CreateLoad(i64, b.CreateStructGEP(pairType, pair, 1));
      Value *sum = b.CreateAdd(mixed, second, "sum");
      b.CreateStore(sum, slot);
      b.CreateCondBr(again, current, next);
      index->addIncoming(previousSum, previous);
      index->addIncoming(sum, current);
      previous = current;
      current = next;
      previousSum = sum;
    }
    b.SetInsertPoint(current);
    b.CreateRet(previousSum);
  }
}
