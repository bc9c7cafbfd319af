// What a module computes with, as far as some code generators cannot take it.

#include "bridge.h"

#include "llvm/IR/InstIterator.h"

namespace {

struct Surveyor {
  unsigned widestDivision;
  LcSurvey found = {};
  DenseMap<Type *, uint64_t> scalarCounts;

  uint64_t scalarsIn(Type *type) {
    if (!type->isAggregateType()) {
      found.has_bfloat |= type->getScalarType()->isBFloatTy();
      found.has_half |= type->getScalarType()->isHalfTy();
      return 1;
    }
    if (auto known = scalarCounts.find(type); known != scalarCounts.end())
      return known->second;
    uint64_t count = 0;
    for (Type *member : type->subtypes())
      count = SaturatingAdd(count, scalarsIn(member));
    if (type->isArrayTy())
      count = SaturatingMultiply(count, type->getArrayNumElements());
    return scalarCounts[type] = count;
  }

  void note(Type *type) { found.most_scalars = std::max(found.most_scalars, scalarsIn(type)); }

  void visit(const Instruction &instruction) {
    Type *result = instruction.getType();
    note(result);
    for (const Value *operand : instruction.operand_values())
      if (isa<Constant>(operand))
        note(operand->getType());
    if (instruction.isIntDivRem())
      found.has_wide_divisions |= result->getScalarSizeInBits() > widestDivision;
    auto *call = dyn_cast<CallInst>(&instruction);
    if (instruction.getOpcode() == Instruction::FRem ||
        (call && call->getIntrinsicID() != Intrinsic::not_intrinsic))
      found.has_fp128_maths |= instruction.getOperand(0)->getType()->getScalarType()->isFP128Ty();
    bool saturates = call && (call->getIntrinsicID() == Intrinsic::fptosi_sat ||
                              call->getIntrinsicID() == Intrinsic::fptoui_sat);
    if (!saturates && !isa<FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst, FPTruncInst>(instruction))
      return;
    Type *source = instruction.getOperand(0)->getType();
    unsigned from = source->getScalarSizeInBits();
    found.has_wide_conversions |= std::max(from, result->getScalarSizeInBits()) > 128;
    if (result->getScalarType()->isBFloatTy()) {
      found.rounds_wide_to_bfloat |= from > 64;
      found.rounds_int_to_bfloat |= source->isIntOrIntVectorTy() && from > 24;
    }
  }
};

} // namespace

LcSurvey lc_module_survey(LLVMModuleRef raw) {
  const Module &module = *unwrap(raw);
  Surveyor surveyor;
  surveyor.widestDivision = module.getDataLayout().getPointerSizeInBits() < 64 ? 64u : 128u;
  for (const Function &function : module) {
    if (function.isDeclaration())
      continue;
    for (Type *type : function.getFunctionType()->subtypes())
      surveyor.note(type);
    for (const Instruction &instruction : instructions(function))
      surveyor.visit(instruction);
  }
  return surveyor.found;
}
