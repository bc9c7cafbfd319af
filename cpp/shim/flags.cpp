// The flags of instructions. Several came to further instructions after their functions did.

#include "shim.h"

namespace {

// The bits are the same in every release that has the flag.
constexpr unsigned firstFlag = 1, noSignedWrap = 2, fastMathFlags = 127;

} // namespace

#define FLAG(getter, setter, bit)                                                                  \
  EXPORT LLVMBool getter(Value *value) { return (Flags::get(value) & bit) != 0; }                  \
  EXPORT void setter(Value *value, LLVMBool on) { Flags::set(value, bit, on); }

FLAG(SHIM(LLVMGetExact, >=17), SHIM(LLVMSetExact, >=17), firstFlag)
FLAG(SHIM(LLVMGetNUW, >=17, >=19), SHIM(LLVMSetNUW, >=17, >=19), firstFlag)
FLAG(SHIM(LLVMGetNSW, >=17, >=19), SHIM(LLVMSetNSW, >=17, >=19), noSignedWrap)
FLAG(SHIM(LLVMGetIsDisjoint, >=18), SHIM(LLVMSetIsDisjoint, >=18), firstFlag)
FLAG(SHIM(LLVMGetNNeg, >=18, >=19), SHIM(LLVMSetNNeg, >=18, >=19), firstFlag)
FLAG(SHIM(LLVMGetICmpSameSign, >=21), SHIM(LLVMSetICmpSameSign, >=21), firstFlag)

EXPORT unsigned SHIM(LLVMGetFastMathFlags, >=18, >=20, >=23)(Value *value) {
  return Flags::get(value) & fastMathFlags;
}

// It adds to the flags that are there.
EXPORT void SHIM(LLVMSetFastMathFlags, >=18, >=20, >=23)(Value *value, unsigned flags) {
  Flags::set(value, flags & fastMathFlags, true);
}

EXPORT LLVMBool SHIM(LLVMCanValueUseFastMathFlags, >=18, 20, 23)(Value *value) {
  if (isa<FPTruncInst, FPExtInst>(value))
    return guest() >= 20;
  if (isa<SIToFPInst, UIToFPInst>(value))
    return guest() >= 23;
  return isa<FPMathOperator>(value);
}
