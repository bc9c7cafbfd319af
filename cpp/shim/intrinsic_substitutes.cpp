// Code in place of the intrinsics that came after the host.

#include "shim.h"

namespace {

Value *alwaysTrue(GuestCall &call) { return call.builder.getTrue(); }
Value *firstArgument(GuestCall &call) { return call.arguments[0]; }
Value *nothing(GuestCall &) { return nullptr; }

Value *structOf(GuestCall &call, Value *first, Value *second) {
  Value *started = call.builder.CreateInsertValue(PoisonValue::get(call.result), first, 0);
  return call.builder.CreateInsertValue(started, second, 1);
}

// Calls the C library's function for a scalar, as the guest's back end would.
Value *callLibrary(GuestCall &call, SmallVector<Value *, 2> arguments) {
  Builder &builder = call.builder;
  Type *number = arguments[0]->getType();
  bool isNarrow = number->getScalarSizeInBits() < 32;
  bool isQuad = number->isFP128Ty() && Triple(compat::tripleOf(call.module)).isX86();
  const char *suffix = isNarrow || number->isFloatTy() ? "f"
                       : number->isDoubleTy()          ? ""
                       : isQuad                        ? "f128"
                                                       : "l";
  SmallVector<Type *, 2> types;
  for (Value *&argument : arguments) {
    if (isNarrow && argument->getType() == number)
      argument = builder.CreateFPExt(argument, builder.getFloatTy());
    types.push_back(argument->getType());
  }
  // The first byte is no part of the symbol, and leaves the name free for the guest.
  FunctionCallee function = call.module.getOrInsertFunction(
      ("\1" + call.name + suffix).str(), FunctionType::get(types[0], types, false));
  CallInst *result = builder.CreateCall(function, arguments);
  result->setDoesNotThrow();
  if (types.back()->isIntegerTy())
    result->addParamAttr(1, Attribute::SExt);
  if (!types.back()->isPointerTy())
    result->setDoesNotAccessMemory();
  return isNarrow ? builder.CreateFPTrunc(result, number) : result;
}

unsigned countLanes(GuestCall &call, Type *type) {
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return vector->getNumElements();
  lc_stop("LLVMBuildCall2",
          ("the host has no llvm." + call.name + " for scalable vectors").str().c_str());
}

// Calls `scalar` with the arguments' lanes in turn, and gathers its results.
template <typename Scalar>
SmallVector<Value *, 2> byLanes(GuestCall &call, ArrayRef<Type *> types, Scalar scalar) {
  if (!types[0]->isVectorTy())
    return scalar(SmallVector<Value *, 2>(call.arguments.begin(), call.arguments.end()));
  SmallVector<Value *, 2> results;
  for (Type *type : types)
    results.push_back(PoisonValue::get(type));
  for (unsigned lane = 0; lane < countLanes(call, types[0]); ++lane) {
    SmallVector<Value *, 2> arguments;
    for (Value *argument : call.arguments)
      arguments.push_back(argument->getType()->isVectorTy()
                              ? call.builder.CreateExtractElement(argument, lane)
                              : argument);
    for (auto [result, element] : zip(results, scalar(arguments)))
      result = call.builder.CreateInsertElement(result, element, lane);
  }
  return results;
}

Value *fromMathLibrary(GuestCall &call) {
  Builder &builder = call.builder;
  return byLanes(call, call.result, [&](SmallVector<Value *, 2> arguments) {
    Value *&last = arguments.back();
    // An exponent beyond an `int` has the same effect as the nearest within.
    if (Type *type = last->getType(); type->isIntegerTy() && type->getIntegerBitWidth() > 32) {
      last =
          builder.CreateBinaryIntrinsic(Intrinsic::smin, last, ConstantInt::get(type, INT32_MAX));
      last = builder.CreateBinaryIntrinsic(Intrinsic::smax, last,
                                           ConstantInt::getSigned(type, INT32_MIN));
    }
    if (last->getType()->isIntegerTy())
      last = builder.CreateSExtOrTrunc(last, builder.getInt32Ty());
    return SmallVector<Value *, 2>{callLibrary(call, arguments)};
  })[0];
}

Value *fractionAndExponent(GuestCall &call) {
  Builder &builder = call.builder;
  BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  Value *slot = Builder(&entry, entry.begin()).CreateAlloca(builder.getInt32Ty());
  ArrayRef<Type *> types = call.result->subtypes();
  auto parts = byLanes(call, types, [&](SmallVector<Value *, 2> arguments) {
    Value *fraction = callLibrary(call, {arguments[0], slot});
    Value *exponent = builder.CreateLoad(builder.getInt32Ty(), slot);
    return SmallVector<Value *, 2>{fraction,
                                   builder.CreateSExtOrTrunc(exponent, types[1]->getScalarType())};
  });
  return structOf(call, parts[0], parts[1]);
}

Value *fractionAndWhole(GuestCall &call) {
  Builder &builder = call.builder;
  Value *number = call.arguments[0],
        *whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, number);
  // Infinity minus itself would be no number.
  Value *fraction = builder.CreateSelect(builder.CreateFCmpOEQ(number, whole),
                                         Constant::getNullValue(number->getType()),
                                         builder.CreateFSub(number, whole));
  return structOf(call, builder.CreateBinaryIntrinsic(Intrinsic::copysign, fraction, number),
                  whole);
}

Value *sineAndCosine(GuestCall &call) {
  Value *sine = call.builder.CreateUnaryIntrinsic(Intrinsic::sin, call.arguments[0]);
  return structOf(call, sine, call.builder.CreateUnaryIntrinsic(Intrinsic::cos, call.arguments[0]));
}

// These take -0 to be less than 0. Those that end in `num` pass over a NaN, and the others give it.
Value *ordered(GuestCall &call, Value *left, Value *right) {
  Builder &builder = call.builder;
  bool isLeast = call.name.contains("minimum");
  Type *bits = call.result->getWithNewType(builder.getIntNTy(call.result->getScalarSizeInBits()));
  Value *isNegative =
      builder.CreateICmpSLT(builder.CreateBitCast(left, bits), Constant::getNullValue(bits));
  Value *wins = isLeast ? builder.CreateFCmpOLT(left, right) : builder.CreateFCmpOGT(left, right);
  wins = builder.CreateSelect(builder.CreateFCmpOEQ(left, right),
                              isLeast ? isNegative : builder.CreateNot(isNegative), wins);
  Value *tested = call.name.contains("mumnum") ? right : left;
  wins = builder.CreateOr(wins, builder.CreateFCmpUNO(tested, tested));
  return builder.CreateSelect(wins, left, right);
}

Value *orderedNumber(GuestCall &call) {
  return ordered(call, call.arguments[0], call.arguments[1]);
}

Value *orderedLanes(GuestCall &call) {
  Value *vector = call.arguments[0], *result = nullptr;
  for (unsigned index = 0; index < countLanes(call, vector->getType()); ++index) {
    Value *lane = call.builder.CreateExtractElement(vector, index);
    result = result ? ordered(call, result, lane) : lane;
  }
  return result;
}

Value *threeWayComparison(GuestCall &call) {
  Builder &builder = call.builder;
  auto greater = call.name == "scmp" ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT;
  auto exceeds = [&](unsigned index) {
    return builder.CreateZExt(
        builder.CreateICmp(greater, call.arguments[index], call.arguments[1 - index]), call.result);
  };
  Value *above = exceeds(0);
  return builder.CreateSub(above, exceeds(1));
}

} // namespace
