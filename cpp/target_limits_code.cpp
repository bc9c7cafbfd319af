// Conventions, attributes and instructions that a target's back end would crash on.

#include "target_limits.h"

#include "llvm/IR/InstIterator.h"

static bool hasConvention(const Triple &triple, unsigned convention) {
  using namespace CallingConv;
  bool arm = triple.isARM() || triple.isThumb(), arm64 = triple.isAArch64();
  if (!arm && !arm64 && !triple.isRISCV())
    return true;
  switch (convention) {
  case C:
  case Fast: return true;
  case GHC:
  case Swift:
  case SwiftTail:
  case CXX_FAST_TLS:
  case CFGuard_Check: return arm || arm64;
  case PreserveMost: return arm64 || (triple.isRISCV() && compat::riscvPreservesMost);
  case PreserveAll: return arm64 && compat::aarch64PreservesAll;
  case Tail:
  case Win64:
  case AArch64_VectorCall:
  case AArch64_SVE_VectorCall: return arm64;
  case ARM_APCS:
  case ARM_AAPCS:
  case ARM_AAPCS_VFP: return arm;
  default:
    // Those that came after the oldest host are left to the back end.
    return (convention > SwiftTail && convention < FirstTargetCC && arm64) ||
           (convention > M68k_INTR && convention < 128 && !arm);
  }
}

// GHC's convention has only registers, and on AArch64 none for a 16-bit float or for a vector
// of one `double`. That of Control Flow Guard has one, for the address that is checked.
static bool canPass(const Triple &triple, unsigned convention, ArrayRef<Type *> params) {
  auto lacksRegister = [](const Type *param) {
    auto *vector = dyn_cast<FixedVectorType>(param);
    return param->isHalfTy() || param->isBFloatTy() ||
           (vector && vector->getNumElements() == 1 && vector->getElementType()->isDoubleTy());
  };
  if (convention == CallingConv::CFGuard_Check && !params.empty() &&
      (params.size() > 1 || !params[0]->isPointerTy()))
    return false;
  return hasConvention(triple, convention) &&
         (convention != CallingConv::GHC || !triple.isAArch64() || none_of(params, lacksRegister));
}

static bool canCall(const Triple &triple, const CallBase &call) {
  // The pass that makes statepoints gives these `coldcc`, and they become no call.
  if (call.getIntrinsicID() == Intrinsic::experimental_gc_relocate ||
      call.getIntrinsicID() == Intrinsic::experimental_gc_result)
    return true;
  SmallVector<Type *, 8> args;
  for (const Value *arg : call.args())
    args.push_back(arg->getType());
  return canPass(triple, call.getCallingConv(), args);
}

// On GPUs a pass rewrites such a call as if it had the type of its callee.
static bool miscallsVariadic(const Triple &triple, const CallBase &call) {
  auto *callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCasts());
  return (triple.isAMDGPU() || triple.isNVPTX()) && callee && callee->isVarArg() &&
         callee->getReturnType()->getTypeID() != call.getType()->getTypeID();
}

// The back end writes a load for each frame.
static bool climbsTooManyFrames(const CallBase &call) {
  constexpr uint64_t mostFrames = 1024;
  return (call.getIntrinsicID() == Intrinsic::frameaddress ||
          call.getIntrinsicID() == Intrinsic::returnaddress) &&
         cast<ConstantInt>(call.getArgOperand(0))->getZExtValue() > mostFrames;
}

// Other back ends cannot select these, and NVPTX's tries for ever.
static bool lacksHardwareLoop(const Triple &triple, const CallBase &call) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::set_loop_iterations:
  case Intrinsic::start_loop_iterations:
  case Intrinsic::test_set_loop_iterations:
  case Intrinsic::test_start_loop_iterations:
  case Intrinsic::loop_decrement:
  case Intrinsic::loop_decrement_reg: return !triple.isARM() && !triple.isThumb() && !triple.isPPC();
  default: return false;
  }
}

// These personalities work with `catchpad` and `cleanuppad`.
static bool mixesExceptionStyles(const Triple &triple, const Function &function) {
  const StringRef scoped[] = {"__CxxFrameHandler3", "__C_specific_handler", "_except_handler3",
                              "_except_handler4",   "ProcessCLRException",
                              "__gxx_wasm_personality_v0"};
  bool dropsHandlers = triple.isWasm() || triple.isNVPTX() || triple.isAMDGPU();
  return !dropsHandlers && function.hasPersonalityFn() &&
         is_contained(scoped, function.getPersonalityFn()->stripPointerCasts()->getName()) &&
         any_of(function, [](const BasicBlock &block) { return block.isLandingPad(); });
}

// Funclets need the tables of Windows or the instructions of WebAssembly, and a personality that
// goes with those.
static bool hasFunclets(const Triple &triple, const Function &function) {
  bool isX86 = triple.getArch() == Triple::x86;
  bool hasTables = triple.isOSBinFormatCOFF() && !(isX86 && triple.isOSCygMing());
  switch (classifyEHPersonality(function.getPersonalityFn())) {
  case EHPersonality::MSVC_X86SEH: return hasTables && isX86;
  case EHPersonality::MSVC_TableSEH: return hasTables && !isX86;
  case EHPersonality::MSVC_CXX:
  case EHPersonality::CoreCLR: return hasTables;
  case EHPersonality::Wasm_CXX: return triple.isWasm();
  default: return false;
  }
}

static const char *faultOfStackMap(const Triple &triple, const CallBase &call) {
  bool hasBoth = triple.getArch() == Triple::x86_64 || triple.isAArch64() ||
                 (compat::moreHaveStackMaps && (triple.getArch() == Triple::riscv64 ||
                                                triple.getArchName() == "loongarch64"));
  switch (call.getIntrinsicID()) {
  case Intrinsic::experimental_gc_statepoint: return hasBoth ? nullptr : "a statepoint";
  case Intrinsic::experimental_stackmap:
    return hasBoth || triple.isPPC64() || triple.isSystemZ() ? nullptr : "a stack map";
  case Intrinsic::not_intrinsic:
    return !hasBoth && call.getOperandBundle(LLVMContext::OB_deopt) ? "the bundle `deopt`" : nullptr;
  default: return nullptr;
  }
}

// The target's own letters for operands in memory.
static StringRef memoryConstraints(const Triple &triple) {
  if (triple.isAArch64() || triple.isARM() || triple.isThumb())
    return "Q";
  if (triple.isPPC())
    return "Z";
  if (triple.isRISCV())
    return "A";
  if (triple.isMIPS())
    return "R";
  return triple.getArch() == Triple::systemz ? "QRST" : "";
}

static const char *faultOfAssembly(const Triple &triple, const InlineAsm &assembly) {
  auto isMemory = [&](StringRef code) {
    return code.size() == 1 &&
           (StringRef("moV").contains(code) || memoryConstraints(triple).contains(code));
  };
  for (const InlineAsm::ConstraintInfo &constraint : assembly.ParseConstraints()) {
    if (constraint.Type == InlineAsm::isOutput && !constraint.isIndirect &&
        !constraint.Codes.empty() && all_of(constraint.Codes, isMemory))
      return "assembly with an output in memory that is not indirect, as `=*m` is";
    if (triple.isPPC() && constraint.isIndirect && constraint.Codes.size() == 1 &&
        constraint.Codes[0] == "X")
      return "assembly with the constraint `*X`";
    if (triple.isPPC() && compat::hasAddressConstraints && constraint.Codes.size() == 1 &&
        constraint.Codes[0] == "p")
      return "assembly with the constraint `p`";
  }
  return nullptr;
}

static const char *faultOfAttributes(const Triple &triple, const Function &function) {
  auto valueOf = [&](StringRef key) { return function.getFnAttribute(key).getValueAsString(); };
  if ((triple.isWasm() || triple.isNVPTX()) &&
      !valueOf("patchable-function-prefix").ltrim('0').empty())
    return "`patchable-function-prefix`";
  if (triple.isOSBinFormatCOFF() && valueOf("function-instrument") == "xray-always")
    return "XRay";
  if (!triple.isOSBinFormatELF() && function.hasGC() && function.getGC() == "erlang")
    return "the collector `erlang`";
  return nullptr;
}

const char *faultOfCode(const Triple &triple, const Function &function) {
  const char *convention = "the calling convention of a function or of one of its calls";
  const char *sections = "`pcsections` metadata";
  bool lacksSections = !triple.isOSBinFormatELF() && compat::writesPcSections;
  if (!canPass(triple, function.getCallingConv(), function.getFunctionType()->params()))
    return convention;
  if (lacksSections && function.hasMetadata() && function.getMetadata("pcsections"))
    return sections;
  if (mixesExceptionStyles(triple, function))
    return "a `landingpad` under a personality that has none";
  for (const Instruction &instruction : instructions(function)) {
    if (lacksSections && instruction.hasMetadataOtherThanDebugLoc() &&
        instruction.getMetadata("pcsections"))
      return sections;
    if (isa<FuncletPadInst>(instruction) && !hasFunclets(triple, function))
      return "a `catchpad` or `cleanuppad` under that personality";
    auto *call = dyn_cast<CallBase>(&instruction);
    if (const char *fault = call ? faultOfStackMap(triple, *call) : nullptr)
      return fault;
    if (call && !canCall(triple, *call))
      return convention;
    if (call && miscallsVariadic(triple, *call))
      return "a call of a variadic function with another type of result";
    if (call && lacksHardwareLoop(triple, *call))
      return "a hardware loop";
    if (call && climbsTooManyFrames(*call))
      return "an address from more than 1,024 frames up the stack";
    auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    if (const char *fault = assembly ? faultOfAssembly(triple, *assembly) : nullptr)
      return fault;
  }
  return faultOfAttributes(triple, function);
}
