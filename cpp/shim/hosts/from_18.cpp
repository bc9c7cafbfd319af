// The constant expressions that LLVM 18 took away.

#include "../shim.h"

BINARY_CONSTANT(SHIM(LLVMConstAShr), AShr)
BINARY_CONSTANT(SHIM(LLVMConstAnd), And)
BINARY_CONSTANT(SHIM(LLVMConstLShr), LShr)
BINARY_CONSTANT(SHIM(LLVMConstOr), Or)
CAST_CONSTANT(SHIM(LLVMConstFPExt), FPExt)
CAST_CONSTANT(SHIM(LLVMConstFPToSI), FPToSI)
CAST_CONSTANT(SHIM(LLVMConstFPToUI), FPToUI)
CAST_CONSTANT(SHIM(LLVMConstFPTrunc), FPTrunc)
CAST_CONSTANT(SHIM(LLVMConstSExt), SExt)
CAST_CONSTANT(SHIM(LLVMConstSIToFP), SIToFP)
CAST_CONSTANT(SHIM(LLVMConstUIToFP), UIToFP)
CAST_CONSTANT(SHIM(LLVMConstZExt), ZExt)

namespace {

Constant *resize(const char *function, Constant *value, Type *type, unsigned narrow,
                 unsigned widen) {
  unsigned from = value->getType()->getScalarSizeInBits(), to = type->getScalarSizeInBits();
  unsigned opcode = from == to ? unsigned(Instruction::BitCast) : from > to ? narrow : widen;
  return required(function, foldCast(opcode, value, type));
}

} // namespace

EXPORT Constant *SHIM(LLVMConstFPCast)(Constant *value, Type *type) {
  return resize(THIS_FUNCTION, value, type, Instruction::FPTrunc, Instruction::FPExt);
}

EXPORT Constant *SHIM(LLVMConstIntCast)(Constant *value, Type *type, LLVMBool isSigned) {
  return resize(THIS_FUNCTION, value, type, Instruction::Trunc,
                isSigned ? Instruction::SExt : Instruction::ZExt);
}

EXPORT Constant *SHIM(LLVMConstSExtOrBitCast)(Constant *value, Type *type) {
  return resize(THIS_FUNCTION, value, type, Instruction::Trunc, Instruction::SExt);
}

EXPORT Constant *SHIM(LLVMConstZExtOrBitCast)(Constant *value, Type *type) {
  return resize(THIS_FUNCTION, value, type, Instruction::Trunc, Instruction::ZExt);
}
