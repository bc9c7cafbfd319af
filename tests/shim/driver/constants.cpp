#include "driver.h"

CASE(constantExpressions) {
  Value a = integer(i32, -12), b = integer(i32, 3), x = real(f64, 7.5), y = real(f64, 2);
#if GUEST < 15
  SHOW(LLVMConstUDiv(a, b)), SHOW(LLVMConstExactUDiv(b, b)), SHOW(LLVMConstURem(a, b));
  SHOW(LLVMConstSDiv(a, b)), SHOW(LLVMConstExactSDiv(a, b)),
      SHOW(LLVMConstSRem(a, integer(i32, 5)));
  SHOW(LLVMConstFAdd(x, y)), SHOW(LLVMConstFSub(x, y)), SHOW(LLVMConstFMul(x, y));
  SHOW(LLVMConstFDiv(x, y)), SHOW(LLVMConstFRem(x, y));
  Value fields[] = {a, x};
  unsigned second = 1;
  Value pair = LLVMConstInsertValue(LLVMConstStructInContext(context, fields, 2, 0), y, &second, 1);
  SHOW(LLVMConstExtractValue(pair, &second, 1));
#endif
#if GUEST < 16
  SHOW(LLVMConstFNeg(x));
#endif
#if GUEST < 17
  SHOW(LLVMConstSelect(integer(i1, 0), a, b));
#endif
#if GUEST < 18
  SHOW(LLVMConstAnd(a, b)), SHOW(LLVMConstOr(a, b));
  SHOW(LLVMConstLShr(a, b)), SHOW(LLVMConstAShr(a, b));
  SHOW(LLVMConstSExt(a, i64)), SHOW(LLVMConstZExt(a, i64));
  SHOW(LLVMConstSExtOrBitCast(a, i64)), SHOW(LLVMConstZExtOrBitCast(a, f32));
  SHOW(LLVMConstIntCast(a, i8, true)), SHOW(LLVMConstIntCast(a, i64, false));
  SHOW(LLVMConstFPTrunc(x, f32)), SHOW(LLVMConstFPExt(real(f32, 0.5), f64));
  SHOW(LLVMConstFPCast(x, f32)), SHOW(LLVMConstFPCast(x, f64));
  SHOW(LLVMConstFPToSI(real(f64, -2.5), i32)), SHOW(LLVMConstFPToUI(x, i8));
  SHOW(LLVMConstSIToFP(a, f64)), SHOW(LLVMConstUIToFP(a, f64));
#endif
#if GUEST < 19
  SHOW(LLVMConstShl(a, b));
  SHOW(LLVMConstICmp(LLVMIntSLT, a, b)), SHOW(LLVMConstICmp(LLVMIntULT, a, b));
  SHOW(LLVMConstFCmp(LLVMRealOGT, x, y));
#endif
#if GUEST < 21
  SHOW(LLVMConstMul(a, b)), SHOW(LLVMConstNSWMul(a, b)), SHOW(LLVMConstNUWMul(b, b));
#endif
  SHOW(LLVMConstAdd(a, b)), SHOW(x), SHOW(y);
  SHOW(LLVMGetConstOpcode(LLVMSizeOf(i64)));
}

#if GUEST < 23
// A number that is too wide for its type loses its high bits.
CASE(wideNumbers) {
  SHOW(LLVMConstInt(i8, 0x1ff, false)), SHOW(LLVMConstInt(i8, 0x180, true));
  SHOW(LLVMConstInt(i32, -1ull, false) == LLVMConstAllOnes(i32));
  SHOW(LLVMConstInt(i1, 2, false) == LLVMConstNull(i1));
}
#endif

#if GUEST < 21
CASE(arithmeticOnSizes) {
  define("main", i64, {i64});
  Value size = LLVMConstMul(LLVMSizeOf(LLVMArrayType(i32, 5)), integer(i64, 1000));
#if GUEST < 19
  size = LLVMConstShl(size, integer(i64, 2));
#endif
  LLVMBuildRet(builder, size);
  SHOW(run());
}
#endif

#if GUEST < 18
CASE(expressionThatDoesNotFold, 14, 17) {
  Value address = LLVMConstPtrToInt(LLVMAddGlobal(module, i8, "g"), i64);
  SHOW(LLVMGetConstOpcode(LLVMConstAnd(address, integer(i64, 12))));
}
#endif

CASE(laterConstants) {
  SHOW(LLVMConstPointerNull(ptr)), SHOW(LLVMGetPoison(i8)), SHOW(real(f32, 1));
  SHOW(LLVMConstNull(LLVMTokenTypeInContext(context)));
#if GUEST >= 16
  unsigned major, minor;
  LLVMGetVersion(&major, &minor, nullptr);
  SHOW(major), SHOW(minor);
#endif
#if GUEST >= 17
  Value elements[] = {integer(i16, 1), integer(i16, 2)};
  SHOW(LLVMGetArrayLength2(LLVMArrayType2(i8, 1ull << 40)));
  SHOW(LLVMConstArray2(i16, elements, 2));
#endif
#if GUEST >= 19
  SHOW(LLVMConstStringInContext2(context, TEXT("a\0b"), false));
  SHOW(LLVMIsAConstantPtrAuth(elements[0]));
#endif
#if GUEST < 20
  SHOW(LLVMX86MMXTypeInContext(context) != LLVMX86MMXType());
  SHOW(LLVMABISizeOfType(LLVMCreateTargetData(""), LLVMX86MMXTypeInContext(context)));
#else
  SHOW(LLVMGetValueContext(elements[0]) == context),
      SHOW(LLVMGetBuilderContext(builder) == context);
  LLVMAddGlobal(module, i8, "abc");
  SHOW(LLVMGetNamedGlobalWithLength(module, "abcd", 3));
  LLVMCantFail(nullptr);
#endif
#if GUEST >= 21
  Value data = LLVMConstDataArray(i16, "abcdef", 6);
  size_t size;
  const char *bytes = LLVMGetRawDataValues(data, &size);
  SHOW(data), SHOW(string(bytes, size));
#endif
#if GUEST >= 22
  uint64_t bits = 0x40490fdb;
  SHOW(LLVMConstFPFromBits(f32, &bits));
#endif
#if GUEST >= 23
  SHOW(LLVMIsAConstantByte(data));
#endif
}

#if GUEST >= 16
CASE(targetTypes, 16) {
  unsigned number = 7;
  Type type = LLVMTargetExtTypeInContext(context, "own.image", &i16, 1, &number, 1);
  SHOW(type);
#if GUEST >= 19
  SHOW(LLVMGetTargetExtTypeName(type));
  SHOW(LLVMGetTargetExtTypeNumTypeParams(type)), SHOW(LLVMGetTargetExtTypeTypeParam(type, 0));
  SHOW(LLVMGetTargetExtTypeNumIntParams(type)), SHOW(LLVMGetTargetExtTypeIntParam(type, 0));
#endif
}
#endif

#if GUEST >= 19
CASE(signedPointers, 19) {
  SHOW(LLVMConstantPtrAuth(LLVMAddGlobal(module, i8, "g"), integer(i32, 0), integer(i64, 1),
                           LLVMConstPointerNull(ptr)));
}
#endif

#if GUEST >= 23
CASE(bytes, 23) { SHOW(LLVMByteTypeInContext(context, 8)); }
#endif

CASE(vectorsOfEqualLanes) {
  Value one = real(f32, 1), seven = integer(i32, 7);
  for (Value value :
       {vectorOf({one, one}), vectorOf({seven, seven}), one, LLVMConstNull(LLVMVectorType(f32, 2)),
        LLVMConstNull(LLVMVectorType(ptr, 2))}) {
    // From 23 these are of their lanes' classes.
    if (GUEST >= 23)
      break;
    SHOW(value), SHOW(!LLVMIsAConstantPointerNull(value)),
        SHOW(!LLVMIsAConstantAggregateZero(value));
    SHOW(!LLVMIsAConstantDataSequential(value));
    if (LLVMIsAConstantDataVector(value))
      SHOW(LLVMGetElementAsConstant(value, 1));
  }
}

CASE(builderFoldsSizes) {
  define("main", i64, {i64});
  Value size = LLVMSizeOf(LLVMArrayType(i32, 5)), three = integer(i64, 3);
#if GUEST < 18
  size = LLVMBuildSExt(builder, LLVMBuildIntCast2(builder, size, i32, false, ""), i64, "");
  size = LLVMBuildZExt(builder, LLVMBuildTrunc(builder, size, i32, ""), i64, "");
#endif
#if GUEST < 19
  size = LLVMBuildShl(builder, size, three, "");
#endif
#if GUEST < 21
  size = LLVMBuildNUWMul(
      builder, LLVMBuildNSWMul(builder, LLVMBuildMul(builder, size, three, ""), three, ""), three,
      "");
#endif
  Value global = LLVMAddGlobal(module, i64, "size");
  LLVMSetInitializer(global, size);
  LLVMBuildRet(builder, LLVMBuildLoad2(builder, i64, global, ""));
  SHOW(run());
}
