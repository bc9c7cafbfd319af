// Taking constants apart, and making them from text or from those of another context.

#include "bridge.h"

#include "llvm/IR/Operator.h"

bool lc_constant_words(LLVMValueRef raw, LcSink words) {
  const Value *value = unwrap(raw);
  if (!isa<ConstantInt, ConstantFP>(value) || value->getType()->isVectorTy())
    return false;
  APInt bits = isa<ConstantInt>(value) ? cast<ConstantInt>(value)->getValue()
                                       : cast<ConstantFP>(value)->getValueAPF().bitcastToAPInt();
  put(words, StringRef(reinterpret_cast<const char *>(bits.getRawData()), bits.getNumWords() * 8));
  return true;
}

LLVMValueRef lc_constant_splat(LLVMValueRef vector) {
  return wrap(unwrap<Constant>(vector)->getSplatValue());
}

uint32_t lc_constant_form(LLVMValueRef raw, LLVMTypeRef *stepped, bool *in_bounds) {
  const Value *value = unwrap(raw);
  if (isa<ConstantDataArray>(value))
    return LC_CONSTANT_DATA;
  auto *expression = dyn_cast<ConstantExpr>(value);
  switch (expression ? expression->getOpcode() : 0) {
  case Instruction::GetElementPtr:
    *stepped = wrap(cast<GEPOperator>(value)->getSourceElementType());
    *in_bounds = cast<GEPOperator>(value)->isInBounds();
    return LC_CONSTANT_GEP;
  case Instruction::PtrToInt: return LC_CONSTANT_PTR_TO_INT;
  case Instruction::IntToPtr: return LC_CONSTANT_INT_TO_PTR;
  case Instruction::BitCast: return LC_CONSTANT_BITCAST;
  case Instruction::AddrSpaceCast: return LC_CONSTANT_ADDRESS_SPACE;
  default: return LC_CONSTANT_OTHER;
  }
}

LLVMValueRef lc_constant_copy_data(LLVMValueRef raw, LLVMTypeRef element) {
  auto *data = unwrap<ConstantDataArray>(raw);
  return wrap(
      ConstantDataArray::getRaw(data->getRawDataValues(), data->getNumElements(), unwrap(element)));
}

LLVMValueRef lc_constant_base(LLVMModuleRef module, LLVMValueRef raw, int64_t *offset) {
  const DataLayout &layout = unwrap(module)->getDataLayout();
  Value *value = unwrap(lc_constant_uncast(raw));
  unsigned width = layout.getIndexTypeSizeInBits(value->getType());
  *offset = 0;
  if (layout.getStringRepresentation().empty() || width > 64 ||
      width != layout.getPointerTypeSizeInBits(value->getType()))
    return wrap(value);
  APInt sum(width, 0);
  while (auto *gep = dyn_cast<GEPOperator>(value)) {
    APInt step(width, 0);
    if (!gep->accumulateConstantOffset(layout, step))
      break;
    sum += step;
    value = unwrap(lc_constant_uncast(wrap(gep->getPointerOperand())));
  }
  *offset = sum.getSExtValue();
  return wrap(value);
}

LLVMValueRef lc_constant_from_text(LLVMTypeRef type, LcStr text) {
  APFloat number(unwrap(type)->getScalarType()->getFltSemantics());
  if (errorToBool(number.convertFromString(view(text), APFloat::rmNearestTiesToEven).takeError()))
    return nullptr;
  return wrap(ConstantFP::get(unwrap(type), number));
}
