// The constant expressions that hosts have lost. Numbers fold. What is left is arithmetic on
// addresses, and above all on `LLVMSizeOf`, which is the address of an element after null.

#include "shim.h"

#include "llvm/IR/ConstantFold.h"

namespace {

// The number of bytes in `count` objects of a type.
struct Size {
  Type *type = nullptr;
  Constant *count = nullptr;
  Constant *null = nullptr;

  static Size match(Constant *value) {
    auto *cast = dyn_cast<PtrToIntOperator>(value);
    auto *address = cast ? dyn_cast<GEPOperator>(cast->getPointerOperand()) : nullptr;
    if (!address || !isa<ConstantPointerNull>(address->getPointerOperand()) ||
        address->getNumIndices() != 1)
      return {};
    return {address->getSourceElementType(), llvm::cast<Constant>(address->getOperand(1)),
            llvm::cast<Constant>(address->getPointerOperand())};
  }

  Constant *as(Type *integer) const {
    return ConstantExpr::getPtrToInt(ConstantExpr::getGetElementPtr(type, null, count), integer);
  }
};

// A chain of additions prints as a tree, with a leaf for each unit of the factor.
constexpr unsigned largestRepeatedFactor = 256;

Constant *multiply(Constant *value, Constant *factor) {
  if (Size size = Size::match(value); size.type) {
    Constant *count = ConstantFoldCastInstruction(
        CastInst::getCastOpcode(size.count, true, factor->getType(), true), size.count,
        factor->getType());
    size.count = count ? foldBinary(Instruction::Mul, count, factor) : nullptr;
    return size.count ? size.as(value->getType()) : nullptr;
  }
  auto *number = dyn_cast<ConstantInt>(factor);
  if (!number || number->getValue().abs().ugt(largestRepeatedFactor))
    return nullptr;
  Constant *zero = Constant::getNullValue(value->getType()), *sum = zero;
  for (uint64_t rest = number->getValue().abs().getZExtValue(); rest != 0; rest >>= 1) {
    if (rest & 1)
      sum = ConstantExpr::getAdd(sum, value);
    value = ConstantExpr::getAdd(value, value);
  }
  return number->isNegative() ? ConstantExpr::getSub(zero, sum) : sum;
}

Constant *foldBinary(unsigned opcode, Constant *left, Constant *right) {
  if (Constant *folded = ConstantFoldBinaryInstruction(opcode, left, right))
    return folded;
  if (opcode == Instruction::Shl) {
    Constant *one = ConstantInt::get(right->getType(), 1);
    Constant *factor = ConstantFoldBinaryInstruction(opcode, one, right);
    return factor ? foldBinary(Instruction::Mul, left, factor) : nullptr;
  }
  if (opcode != Instruction::Mul)
    return nullptr;
  if (host < 21)
    return ConstantExpr::get(opcode, left, right);
  Constant *product = multiply(left, right);
  return product ? product : multiply(right, left);
}

Constant *foldCast(unsigned opcode, Constant *value, Type *type) {
  if (value->getType() == type)
    return value;
  if (opcode == Instruction::Trunc || opcode == Instruction::BitCast)
    return ConstantExpr::getCast(opcode, value, type);
  if (Constant *folded = ConstantFoldCastInstruction(opcode, value, type))
    return folded;
  auto *cast = dyn_cast<PtrToIntOperator>(value);
  // `ptrtoint` fills with zeros. A size is taken to fit in 31 bits if it was narrowed to 32.
  unsigned width = value->getType()->getScalarSizeInBits();
  bool isSize = Size::match(value).type && width >= 32;
  if (cast && ((opcode == Instruction::ZExt && width >= 64) ||
               ((opcode == Instruction::ZExt || opcode == Instruction::SExt) && isSize)))
    return ConstantExpr::getPtrToInt(llvm::cast<Constant>(cast->getPointerOperand()), type);
  return nullptr;
}

Constant *required(const char *function, Constant *folded) {
  if (!folded)
    lc_stop(function, "the host has no such constant expression, and these operands do not fold; "
                      "build an instruction instead");
  return folded;
}

} // namespace

// The guest's builder gives a constant for constant operands, and code may count on that.

#define FOLDING_BUILDER(function, opcode, noUnsignedWrap, noSignedWrap)                            \
  EXPORT Value *function(Builder *builder, Value *left, Value *right, const char *name) {          \
    if (isa<Constant>(left) && isa<Constant>(right))                                               \
      if (Value *folded =                                                                          \
              foldBinary(Instruction::opcode, cast<Constant>(left), cast<Constant>(right)))        \
        return folded;                                                                             \
    return builder->Create##opcode(left, right, name, noUnsignedWrap, noSignedWrap);               \
  }

FOLDING_BUILDER(SHIM(LLVMBuildMul, <21), Mul, false, false)
FOLDING_BUILDER(SHIM(LLVMBuildNSWMul, <21), Mul, false, true)
FOLDING_BUILDER(SHIM(LLVMBuildNUWMul, <21), Mul, true, false)
FOLDING_BUILDER(SHIM(LLVMBuildShl, <19), Shl, false, false)

EXPORT Value *SHIM(LLVMBuildIntCast2, <18)(Builder *builder, Value *value, Type *type,
                                           LLVMBool isSigned, const char *name) {
  if (auto *constant = dyn_cast<Constant>(value))
    if (Value *folded =
            foldCast(CastInst::getCastOpcode(value, isSigned, type, isSigned), constant, type))
      return folded;
  return builder->CreateIntCast(value, type, isSigned, name);
}

EXPORT Value *SHIM(LLVMBuildSExt, <18)(Builder *builder, Value *value, Type *type,
                                       const char *name) {
  return isa<ConstantExpr>(value) ? lc_shim_LLVMBuildIntCast2(builder, value, type, true, name)
                                  : builder->CreateSExt(value, type, name);
}

EXPORT Value *SHIM(LLVMBuildZExt, <18)(Builder *builder, Value *value, Type *type,
                                       const char *name) {
  return isa<ConstantExpr>(value) ? lc_shim_LLVMBuildIntCast2(builder, value, type, false, name)
                                  : builder->CreateZExt(value, type, name);
}

EXPORT void SHIM(LLVMSetInitializer, <15, <16, <17, <18, <19, <21)(GlobalVariable *global,
                                                                   Value *value) {
  if (isa_and_nonnull<Instruction>(value))
    lc_stop(THIS_FUNCTION, "the value is an instruction, since the host has no constant expression "
                           "for what was built");
  global->setInitializer(cast_or_null<Constant>(value));
}
