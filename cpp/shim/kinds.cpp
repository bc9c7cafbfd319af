// The members of the C API's enums. They are Rust enums in llvm-sys, so a guest must never get one
// that it does not have. A newer kind becomes the nearest old one on which the guest's functions
// are safe.

#include "shim.h"

#include "llvm-c/Object.h"

namespace {

// Members that some hosts' headers lack.
enum : unsigned {
  mmxType = 15,
  targetType = 20,
  byteType = 21,
  // These are numbered as before 23, when the kind of bytes came to follow that of integers.
  integerValue = 18,
  tokenNoneValue = 21,
  targetNoneValue = 26,
  signedPointerValue = 27,
  branch = 2,
  pointerToAddress = 69,
  plainBranch = 70,
  conditionalBranch = 71,
  assignmentNode = 35,
  subrangeTypeNode = 36,
  fixedPointTypeNode = 37,
  offloadBinary = 15,
  directXBinary = 16,
};

// `LLVMAtomicRMWBinOp`, each with the first release that has a number for it.
constexpr std::pair<const char *, unsigned> atomicOperations[] = {
    {"xchg", 14},      {"add", 14},         {"sub", 14},        {"and", 14},      {"nand", 14},
    {"or", 14},        {"xor", 14},         {"max", 14},        {"min", 14},      {"umax", 14},
    {"umin", 14},      {"fadd", 14},        {"fsub", 14},       {"fmax", 15},     {"fmin", 15},
    {"uinc_wrap", 19}, {"udec_wrap", 19},   {"usub_cond", 20},  {"usub_sat", 20}, {"fmaximum", 21},
    {"fminimum", 21},  {"fmaximumnum", 23}, {"fminimumnum", 23}};

AtomicRMWInst::BinOp hostAtomicOperation(const char *function, unsigned number) {
  StringRef name = number < std::size(atomicOperations) ? atomicOperations[number].first : "?";
  for (unsigned known = AtomicRMWInst::FIRST_BINOP; known <= AtomicRMWInst::LAST_BINOP; ++known)
    if (AtomicRMWInst::getOperationName(AtomicRMWInst::BinOp(known)) == name)
      return AtomicRMWInst::BinOp(known);
  lc_stop(function, ("the host has no atomic " + name).str().c_str());
}

void setScope(Instruction &instruction, SyncScope::ID scope) {
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    load->setSyncScopeID(scope);
  else if (auto *store = dyn_cast<StoreInst>(&instruction))
    store->setSyncScopeID(scope);
  else if (auto *fence = dyn_cast<FenceInst>(&instruction))
    fence->setSyncScopeID(scope);
  else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    exchange->setSyncScopeID(scope);
  else
    cast<AtomicRMWInst>(instruction).setSyncScopeID(scope);
}

unsigned guestOpcode(unsigned opcode, LLVMValueRef value) {
  if (opcode == branch && guest() >= 23)
    return LLVMIsConditional(value) ? conditionalBranch : plainBranch;
  if ((opcode == plainBranch || opcode == conditionalBranch) && guest() < 23)
    return branch;
  return opcode == pointerToAddress && guest() < 22 ? unsigned(LLVMPtrToInt) : opcode;
}

} // namespace

EXPORT void SHIM(LLVMGetVersion)(unsigned *major, unsigned *minor, unsigned *patch) {
  unsigned *parts[] = {major, minor, patch};
  for (unsigned index = 0; index < 3; ++index)
    if (parts[index])
      *parts[index] = lc_guest[index];
}

EXPORT unsigned SHIM(LLVMGetTypeKind, <16, >=20, <23)(LLVMTypeRef type) {
  unsigned kind = ORIGINAL(LLVMGetTypeKind)(type);
  if (kind == byteType && guest() < 23)
    return LLVMIntegerTypeKind;
  bool isUnknown = (kind == targetType && guest() < 16) || (kind == mmxType && guest() >= 20);
  return isUnknown ? unsigned(LLVMTokenTypeKind) : kind;
}

EXPORT unsigned SHIM(LLVMGetValueKind, <16, <19, 23)(LLVMValueRef value) {
  unsigned kind = ORIGINAL(LLVMGetValueKind)(value);
  if (guest() < 23 && isWholeSplat(unwrap(value)))
    return LLVMIsNull(value) ? LLVMConstantAggregateZeroValueKind : LLVMConstantDataVectorValueKind;
  if (guest() >= 23 && host < 23)
    return kind + (kind > integerValue);
  if (guest() < 23 && host >= 23)
    kind -= kind > integerValue;
  bool isUnknown =
      (kind == targetNoneValue && guest() < 16) || (kind == signedPointerValue && guest() < 19);
  return isUnknown ? unsigned(tokenNoneValue) : kind;
}

EXPORT unsigned SHIM(LLVMGetInstructionOpcode, <22, 23)(LLVMValueRef instruction) {
  return guestOpcode(ORIGINAL(LLVMGetInstructionOpcode)(instruction), instruction);
}

EXPORT unsigned SHIM(LLVMGetConstOpcode, <22)(LLVMValueRef constant) {
  return guestOpcode(ORIGINAL(LLVMGetConstOpcode)(constant), constant);
}

EXPORT LLVMValueRef SHIM(LLVMBuildCast, >=22)(LLVMBuilderRef builder, unsigned opcode,
                                              LLVMValueRef value, LLVMTypeRef type,
                                              const char *name) {
  auto known = opcode == pointerToAddress ? LLVMPtrToInt : LLVMOpcode(opcode);
  return ORIGINAL(LLVMBuildCast)(builder, known, value, type, name);
}

EXPORT unsigned SHIM(LLVMGetMetadataKind, <16, <21)(LLVMMetadataRef node) {
  unsigned kind = ORIGINAL(LLVMGetMetadataKind)(node);
  if (kind == assignmentNode && guest() < 16)
    return LLVMMDTupleMetadataKind;
  if (kind == fixedPointTypeNode && guest() < 21)
    return LLVMDIBasicTypeMetadataKind;
  if (kind == subrangeTypeNode && guest() < 21)
    return LLVMGenericDINodeMetadataKind;
  return kind;
}

EXPORT unsigned SHIM(LLVMGetAtomicRMWBinOp)(AtomicRMWInst *instruction) {
  StringRef name = AtomicRMWInst::getOperationName(instruction->getOperation());
  for (unsigned number = 0; number < std::size(atomicOperations); ++number)
    if (atomicOperations[number].first == name && atomicOperations[number].second <= guest())
      return number;
  lc_stop(THIS_FUNCTION, ("the guest has no number for the atomic " + name).str().c_str());
}

EXPORT void SHIM(LLVMSetAtomicRMWBinOp, >=19, >=20, >=21, >=23)(AtomicRMWInst *instruction,
                                                                unsigned operation) {
  instruction->setOperation(hostAtomicOperation(THIS_FUNCTION, operation));
}

EXPORT Value *SHIM(LLVMBuildAtomicRMW, >=19, >=20, >=21, >=23)(Builder *builder, unsigned operation,
                                                               Value *pointer, Value *value,
                                                               unsigned ordering,
                                                               LLVMBool oneThread) {
  // The orderings have the same numbers in C and C++.
  return builder->CreateAtomicRMW(hostAtomicOperation(THIS_FUNCTION, operation), pointer, value,
                                  MaybeAlign(), AtomicOrdering(ordering),
                                  oneThread ? SyncScope::SingleThread : SyncScope::System);
}

EXPORT Value *SHIM(LLVMBuildAtomicRMWSyncScope, >=20, >=21, >=23)(Builder *builder,
                                                                  unsigned operation,
                                                                  Value *pointer, Value *value,
                                                                  unsigned ordering,
                                                                  unsigned scope) {
  return builder->CreateAtomicRMW(hostAtomicOperation(THIS_FUNCTION, operation), pointer, value,
                                  MaybeAlign(), AtomicOrdering(ordering), scope);
}

// The guest would not have recognised the file.
EXPORT LLVMBinaryRef SHIM(LLVMCreateBinary, <15, <22)(LLVMMemoryBufferRef input,
                                                      LLVMContextRef context, char **error) {
  LLVMBinaryRef binary = ORIGINAL(LLVMCreateBinary)(input, context, error);
  unsigned type = binary ? unsigned(LLVMBinaryGetType(binary)) : 0;
  if ((type == offloadBinary && guest() < 15) || (type == directXBinary && guest() < 22)) {
    LLVMDisposeBinary(binary);
    *error = newMessage("not an object file that LLVM " + Twine(guest()) + " has a type for");
    return nullptr;
  }
  return binary;
}
