// Classes of types and values, and constants.

#include "bridge.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

uint32_t lc_type_class(LLVMTypeRef type) {
  switch (unwrap(type)->getTypeID()) {
  case Type::VoidTyID: return LC_TYPE_VOID;
  case Type::IntegerTyID: return LC_TYPE_INT;
  case Type::HalfTyID: return LC_TYPE_HALF;
  case Type::BFloatTyID: return LC_TYPE_BFLOAT;
  case Type::FloatTyID: return LC_TYPE_FLOAT;
  case Type::DoubleTyID: return LC_TYPE_DOUBLE;
  case Type::X86_FP80TyID: return LC_TYPE_X86_FP80;
  case Type::FP128TyID: return LC_TYPE_FP128;
  case Type::PPC_FP128TyID: return LC_TYPE_PPC_FP128;
  case Type::PointerTyID: return LC_TYPE_POINTER;
  case Type::ArrayTyID: return LC_TYPE_ARRAY;
  case Type::FixedVectorTyID: return LC_TYPE_VECTOR;
  case Type::ScalableVectorTyID: return LC_TYPE_SCALABLE_VECTOR;
  case Type::StructTyID: return LC_TYPE_STRUCT;
  case Type::FunctionTyID: return LC_TYPE_FUNCTION;
  default: return LC_TYPE_OTHER;
  }
}

LLVMTypeRef lc_array_type(LLVMTypeRef element, uint64_t len) {
  return wrap(ArrayType::get(unwrap(element), len));
}

uint64_t lc_array_len(LLVMTypeRef array) { return unwrap(array)->getArrayNumElements(); }

uint32_t lc_value_class(LLVMValueRef raw) {
  const Value *value = unwrap(raw);
  if (auto *instruction = dyn_cast<Instruction>(value)) {
    if (isa<PHINode>(instruction))
      return LC_VALUE_PHI;
    return isa<DbgInfoIntrinsic>(instruction) ? LC_VALUE_DEBUG_CALL : LC_VALUE_INSTRUCTION;
  }
  switch (value->getValueID()) {
  case Value::ArgumentVal: return LC_VALUE_ARGUMENT;
  case Value::FunctionVal: return LC_VALUE_FUNCTION;
  case Value::GlobalVariableVal: return LC_VALUE_VARIABLE;
  case Value::GlobalAliasVal: return LC_VALUE_ALIAS;
  case Value::GlobalIFuncVal: return LC_VALUE_IFUNC;
  case Value::InlineAsmVal: return LC_VALUE_INLINE_ASM;
  case Value::BasicBlockVal: return LC_VALUE_BLOCK;
  case Value::MetadataAsValueVal: return LC_VALUE_METADATA;
  default: return LC_VALUE_CONSTANT;
  }
}

LLVMValueRef lc_value_function(LLVMValueRef value) {
  if (auto *instruction = dyn_cast<Instruction>(unwrap(value)))
    return instruction->getParent() ? wrap(instruction->getParent()->getParent()) : nullptr;
  auto *argument = dyn_cast<Argument>(unwrap(value));
  return argument ? wrap(argument->getParent()) : nullptr;
}

void lc_value_hint_name(LLVMValueRef raw, LcStr name) {
  Value *value = unwrap(raw);
  if (isa<Instruction>(value) ? !value->getType()->isVoidTy() : isa<Argument, BasicBlock>(value))
    value->setName(view(name));
}

bool lc_constant_bits(LLVMValueRef raw, bool is_signed, uint64_t *low, uint64_t *high) {
  const Value *value = unwrap(raw);
  if (!isa<ConstantInt, ConstantFP>(value) || value->getType()->isVectorTy())
    return false;
  APInt bits = isa<ConstantInt>(value) ? cast<ConstantInt>(value)->getValue()
                                       : cast<ConstantFP>(value)->getValueAPF().bitcastToAPInt();
  if (is_signed ? !bits.isSignedIntN(128) : !bits.isIntN(128))
    return false;
  bits = is_signed ? bits.sextOrTrunc(128) : bits.zextOrTrunc(128);
  *low = bits.getRawData()[0];
  *high = bits.getRawData()[1];
  return true;
}

bool lc_constant_double(LLVMValueRef value, double *result) {
  auto *constant = dyn_cast<ConstantFP>(unwrap(value));
  if (!constant || constant->getType()->isVectorTy())
    return false;
  APFloat number = constant->getValueAPF();
  bool inexact = false;
  number.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &inexact);
  *result = number.convertToDouble();
  return true;
}

LLVMValueRef lc_constant_from_words(LLVMTypeRef raw, const uint64_t *words, size_t len) {
  Type *type = unwrap(raw);
  APInt bits(type->getScalarSizeInBits(), ArrayRef<uint64_t>(words, len));
  if (type->isIntOrIntVectorTy())
    return wrap(ConstantInt::get(type, bits));
  return wrap(ConstantFP::get(type, APFloat(type->getScalarType()->getFltSemantics(), bits)));
}

LLVMValueRef lc_constant_bytes(LLVMContextRef context, LcStr bytes) {
  return wrap(ConstantDataArray::getString(*unwrap(context), view(bytes), /*AddNull=*/false));
}

LLVMValueRef lc_constant_aggregate(LLVMTypeRef type, LcOperands elements) {
  auto constants = unwrapAll<Constant>(elements);
  if (auto *record = dyn_cast<StructType>(unwrap(type)))
    return wrap(ConstantStruct::get(record, constants));
  if (auto *array = dyn_cast<ArrayType>(unwrap(type)))
    return wrap(ConstantArray::get(array, constants));
  return wrap(ConstantVector::get(constants));
}

LLVMValueRef lc_constant_element(LLVMValueRef aggregate, uint32_t index) {
  return wrap(unwrap<Constant>(aggregate)->getAggregateElement(index));
}

LLVMValueRef lc_constant_gep(LLVMTypeRef raw, LLVMValueRef pointer, LcOperands operands,
                             bool in_bounds) {
  auto *base = unwrap<Constant>(pointer);
  auto all = unwrapAll(operands);
  ArrayRef<Value *> indices(all);
  return wrap(in_bounds ? ConstantExpr::getInBoundsGetElementPtr(unwrap(raw), base, indices)
                        : ConstantExpr::getGetElementPtr(unwrap(raw), base, indices));
}

LLVMValueRef lc_constant_uncast(LLVMValueRef raw) {
  Value *value = unwrap(raw);
  while (isa<ConstantExpr>(value) && value->getType()->isPointerTy()) {
    // LLVM folds a cast to the first field into a GEP.
    auto *gep = dyn_cast<GEPOperator>(value);
    if (gep ? !gep->hasAllZeroIndices() : !isa<BitCastOperator>(value))
      break;
    value = cast<ConstantExpr>(value)->getOperand(0);
  }
  return wrap(value);
}
