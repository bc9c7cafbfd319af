// Arithmetic on single numbers. LLVM's own folder is left out: each release has other rules for
// what is undefined, and keeps other bits of a NaN.

#include "bridge.h"

#include "llvm/ADT/APSInt.h"

namespace folding {

constexpr auto nearest = APFloat::rmNearestTiesToEven;

static const APInt &intOf(const Value *value) { return cast<ConstantInt>(value)->getValue(); }
static APFloat floatOf(const Value *value) { return cast<ConstantFP>(value)->getValueAPF(); }

static Constant *rounded(Type *type, const APFloat &number) {
  return ConstantFP::get(type, number.isNaN() ? APFloat::getQNaN(number.getSemantics()) : number);
}

static Constant *ofInts(uint32_t op, Type *type, const APInt &a, const APInt &b) {
  bool isSigned = op == LC_BINARY_SDIV || op == LC_BINARY_SREM;
  if ((isSigned || op == LC_BINARY_UDIV || op == LC_BINARY_UREM) && b.isZero())
    return nullptr;
  if (isSigned && a.isMinSignedValue() && b.isAllOnes())
    return nullptr;
  if (op >= LC_BINARY_SHL && op <= LC_BINARY_ASHR && b.uge(a.getBitWidth()))
    return PoisonValue::get(type);
  switch (op) {
  case LC_BINARY_ADD: return ConstantInt::get(type, a + b);
  case LC_BINARY_SUB: return ConstantInt::get(type, a - b);
  case LC_BINARY_MUL: return ConstantInt::get(type, a * b);
  case LC_BINARY_UDIV: return ConstantInt::get(type, a.udiv(b));
  case LC_BINARY_SDIV: return ConstantInt::get(type, a.sdiv(b));
  case LC_BINARY_UREM: return ConstantInt::get(type, a.urem(b));
  case LC_BINARY_SREM: return ConstantInt::get(type, a.srem(b));
  case LC_BINARY_SHL: return ConstantInt::get(type, a.shl(b));
  case LC_BINARY_LSHR: return ConstantInt::get(type, a.lshr(b));
  case LC_BINARY_ASHR: return ConstantInt::get(type, a.ashr(b));
  case LC_BINARY_AND: return ConstantInt::get(type, a & b);
  case LC_BINARY_OR: return ConstantInt::get(type, a | b);
  default: return ConstantInt::get(type, a ^ b);
  }
}

static Constant *ofFloats(uint32_t op, Type *type, APFloat a, const APFloat &b) {
  switch (op) {
  case LC_BINARY_FADD: a.add(b, nearest); break;
  case LC_BINARY_FSUB: a.subtract(b, nearest); break;
  case LC_BINARY_FMUL: a.multiply(b, nearest); break;
  case LC_BINARY_FDIV: a.divide(b, nearest); break;
  default: a.mod(b);
  }
  return rounded(type, a);
}

// The oldest host rounds some subnormals away from zero. As an `fp128` a narrower one is normal.
static Constant *resized(APFloat number, Type *to) {
  bool inexact = false;
  if (!to->isPPC_FP128Ty())
    number.convert(APFloat::IEEEquad(), nearest, &inexact);
  if (number.isDenormal() && to->isX86_FP80Ty())
    return nullptr;
  if (number.isDenormal() && to->getScalarSizeInBits() <= 64)
    return rounded(to, APFloat::getZero(to->getFltSemantics(), number.isNegative()));
  number.convert(to->getFltSemantics(), nearest, &inexact);
  return rounded(to, number);
}

static Constant *toInt(const APFloat &number, Type *to, bool isSigned) {
  APSInt result(to->getIntegerBitWidth(), !isSigned);
  bool exact = false;
  if (number.convertToInteger(result, APFloat::rmTowardZero, &exact) & APFloat::opInvalidOp)
    return PoisonValue::get(to);
  return ConstantInt::get(to, result);
}

static Constant *toFloat(const APInt &number, Type *to, bool isSigned) {
  APFloat result(to->getFltSemantics());
  result.convertFromAPInt(number, isSigned, nearest);
  return rounded(to, result);
}

static Constant *withOverflow(StringRef name, Type *type, const APInt &a, const APInt &b) {
  bool wraps = false;
  APInt result = name == "sadd"   ? a.sadd_ov(b, wraps)
                 : name == "uadd" ? a.uadd_ov(b, wraps)
                 : name == "ssub" ? a.ssub_ov(b, wraps)
                 : name == "usub" ? a.usub_ov(b, wraps)
                 : name == "smul" ? a.smul_ov(b, wraps)
                                  : a.umul_ov(b, wraps);
  return ConstantStruct::getAnon(
      {ConstantInt::get(type, result), ConstantInt::getBool(type->getContext(), wraps)});
}

static Constant *funnelShift(bool isLeft, Type *type, const APInt &high, const APInt &low,
                             const APInt &amount) {
  unsigned width = high.getBitWidth(), shift = amount.urem(width);
  unsigned left = isLeft ? shift : width - shift;
  return ConstantInt::get(type, high.shl(left) | low.lshr(width - left));
}

static Constant *intrinsicOfInts(StringRef name, ArrayRef<Value *> args) {
  Type *type = args[0]->getType();
  const APInt &a = intOf(args[0]), &b = intOf(args[args.size() > 1]);
  unsigned width = a.getBitWidth();
  auto number = [&](const APInt &result) { return ConstantInt::get(type, result); };
  auto count = [&](unsigned result) { return number(APInt(width, result)); };
  if (name.consume_back(".with.overflow"))
    return withOverflow(name, type, a, b);
  if (name == "fshl" || name == "fshr")
    return funnelShift(name == "fshl", type, a, b, intOf(args[2]));
  bool isAtEdge = name == "abs" ? a.isMinSignedValue() : (name == "ctlz" || name == "cttz") && !a;
  if (isAtEdge && !b.isZero())
    return PoisonValue::get(type);
  if (name == "abs") return number(a.abs());
  if (name == "ctlz") return count(width - a.getActiveBits());
  if (name == "cttz") return count(width - a.reverseBits().getActiveBits());
  if (name == "ctpop") return count(compat::countOnes(a));
  if (name == "bitreverse") return number(a.reverseBits());
  if (name == "bswap") return width % 16 ? nullptr : number(a.byteSwap());
  if (name == "smin") return number(APIntOps::smin(a, b));
  if (name == "smax") return number(APIntOps::smax(a, b));
  if (name == "umin") return number(APIntOps::umin(a, b));
  if (name == "umax") return number(APIntOps::umax(a, b));
  if (name == "sadd.sat") return number(a.sadd_sat(b));
  if (name == "uadd.sat") return number(a.uadd_sat(b));
  if (name == "ssub.sat") return number(a.ssub_sat(b));
  if (name == "usub.sat") return number(a.usub_sat(b));
  return nullptr;
}

static Constant *intrinsicOfFloats(StringRef name, ArrayRef<Value *> args) {
  Type *type = args[0]->getType();
  APFloat a = floatOf(args[0]), b = floatOf(args.back());
  auto whole = [&](APFloat::roundingMode mode) {
    a.roundToIntegral(mode);
    return rounded(type, a);
  };
  auto withSign = [&](bool isNegative) {
    if (a.isNegative() != isNegative)
      a.changeSign();
    return ConstantFP::get(type, a);
  };
  if (name == "fabs") return withSign(false);
  if (name == "copysign") return withSign(b.isNegative());
  if (name == "floor") return whole(APFloat::rmTowardNegative);
  if (name == "ceil") return whole(APFloat::rmTowardPositive);
  if (name == "trunc") return whole(APFloat::rmTowardZero);
  if (name == "round") return whole(APFloat::rmNearestTiesToAway);
  if (name == "roundeven") return whole(nearest);
  if (name != "minnum" && name != "maxnum")
    return nullptr;
  if (a.isNaN() || b.isNaN())
    return rounded(type, a.isNaN() ? b : a);
  bool isLess = a.isZero() && b.isZero() ? a.isNegative() : a < b;
  return rounded(type, isLess == (name == "minnum") ? a : b);
}

} // namespace folding

LLVMValueRef lc_fold_binary(uint32_t op, LLVMValueRef first, LLVMValueRef second) {
  using namespace folding;
  const Value *a = unwrap(first), *b = unwrap(second);
  return wrap(isa<ConstantInt>(a) ? ofInts(op, a->getType(), intOf(a), intOf(b))
                                  : ofFloats(op, a->getType(), floatOf(a), floatOf(b)));
}

LLVMValueRef lc_fold_fneg(LLVMValueRef value) {
  return wrap(ConstantFP::get(unwrap(value)->getType(), neg(folding::floatOf(unwrap(value)))));
}

bool lc_fold_compare(uint32_t code, LLVMValueRef first, LLVMValueRef second) {
  using namespace folding;
  const Value *a = unwrap(first), *b = unwrap(second);
  auto predicate = CmpInst::Predicate(code);
  return isa<ConstantInt>(a) ? ICmpInst::compare(intOf(a), intOf(b), predicate)
                             : FCmpInst::compare(floatOf(a), floatOf(b), predicate);
}

LLVMValueRef lc_fold_cast(uint32_t cast, LLVMValueRef raw, LLVMTypeRef type) {
  using namespace folding;
  const Value *value = unwrap(raw);
  Type *to = unwrap(type);
  unsigned width = to->getScalarSizeInBits();
  switch (cast) {
  case LC_CAST_TRUNC:
  case LC_CAST_ZEXT: return wrap(ConstantInt::get(to, intOf(value).zextOrTrunc(width)));
  case LC_CAST_SEXT: return wrap(ConstantInt::get(to, intOf(value).sextOrTrunc(width)));
  case LC_CAST_FP_TO_UI:
  case LC_CAST_FP_TO_SI: return wrap(toInt(floatOf(value), to, cast == LC_CAST_FP_TO_SI));
  case LC_CAST_UI_TO_FP:
  case LC_CAST_SI_TO_FP: return wrap(toFloat(intOf(value), to, cast == LC_CAST_SI_TO_FP));
  default: return wrap(resized(floatOf(value), to));
  }
}

LLVMValueRef lc_fold_intrinsic(LcStr name, LcOperands operands) {
  auto args = unwrapAll(operands);
  if (all_of(args, [](Value *arg) { return isa<ConstantInt>(arg); }))
    return wrap(folding::intrinsicOfInts(view(name), args));
  if (all_of(args, [](Value *arg) { return isa<ConstantFP>(arg); }))
    return wrap(folding::intrinsicOfFloats(view(name), args));
  return nullptr;
}
