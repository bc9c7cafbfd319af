// Valid IR that a target or its object format cannot express. Its back end would end the process.

#include "bridge.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/MC/MCSectionMachO.h"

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

static const char *faultOfComdat(const Triple &triple, const GlobalObject &object) {
  const Comdat &comdat = *object.getComdat();
  Comdat::SelectionKind kind = comdat.getSelectionKind();
  if (!triple.supportsCOMDAT())
    return "a comdat";
  if (triple.isOSBinFormatCOFF()) {
    const GlobalValue *key = object.getParent()->getNamedValue(comdat.getName());
    return key && key->getComdat() == &comdat ? nullptr : "a comdat not named after a member";
  }
  bool plain = kind == Comdat::Any || (kind == Comdat::NoDeduplicate && triple.isOSBinFormatELF());
  return plain ? nullptr : "that kind of comdat";
}

static bool isMachOSection(StringRef specifier) {
  StringRef segment, section;
  unsigned attributes, stubSize;
  bool hasAttributes;
  return !errorToBool(MCSectionMachO::ParseSectionSpecifier(specifier, segment, section, attributes,
                                                            hasAttributes, stubSize));
}

// `finished` holds false for the constants on the current path.
static bool leadsToCycle(const Value *value, DenseMap<const Value *, bool> &finished) {
  if (!isa<GlobalVariable, ConstantExpr, ConstantAggregate>(value))
    return false;
  if (auto [known, isNew] = finished.try_emplace(value, false); !isNew)
    return !known->second;
  for (const Value *operand : cast<User>(value)->operand_values())
    if (leadsToCycle(operand, finished))
      return true;
  finished[value] = true;
  return false;
}

static const char *faultOnNvptx(const GlobalValue &symbol, DenseMap<const Value *, bool> &seen) {
  StringRef name = symbol.getName();
  auto isPlain = [](char c) { return isAlnum(c) || StringRef("_$.").contains(c); };
  if (isa<GlobalAlias, GlobalIFunc>(symbol))
    return "an alias";
  if (symbol.isThreadLocal())
    return "a thread-local variable";
  if (name == "llvm.global_ctors" || name == "llvm.global_dtors")
    return symbol.getValueType()->isEmptyTy() ? nullptr : "constructors or destructors";
  if (!symbol.hasLocalLinkage() && !all_of(name, isPlain))
    return "such a name";
  return leadsToCycle(&symbol, seen) ? "variables that point to each other" : nullptr;
}

static const char *faultOf(const Triple &triple, const GlobalValue &symbol) {
  if (symbol.hasAppendingLinkage() && symbol.getName().substr(0, 5) != "llvm.")
    return "appending linkage";
  if (symbol.hasCommonLinkage() && triple.isWasm())
    return "common linkage";
  auto *object = dyn_cast<GlobalObject>(&symbol);
  if (!object || object->isDeclaration() || object->getSection() == "llvm.metadata")
    return nullptr;
  StringRef section = object->getSection().split('.').second.split('.').first;
  if (triple.isOSBinFormatELF() && (section == "tbss" || section == "tdata") &&
      !object->isThreadLocal())
    return "a shared variable in a thread-local section";
  if (triple.isOSBinFormatMachO() && object->hasSection() && !isMachOSection(object->getSection()))
    return "a section that is not written as `SEGMENT,section`";
  if (auto *function = dyn_cast<Function>(object)) {
    auto isForeign = [&](const Instruction &instruction) {
      auto *call = dyn_cast<CallBase>(&instruction);
      return call && !hasConvention(triple, call->getCallingConv());
    };
    if (!hasConvention(triple, function->getCallingConv()) ||
        (!triple.isX86() && any_of(instructions(*function), isForeign)))
      return "the calling convention of a function or of one of its calls";
  }
  return object->hasComdat() && !triple.isNVPTX() ? faultOfComdat(triple, *object) : nullptr;
}

bool lc_target_can_express(LcStr name, LLVMModuleRef module, LcSink error) {
  Triple triple(view(name));
  DenseMap<const Value *, bool> seen;
  for (const GlobalValue &symbol : unwrap(module)->global_values()) {
    const char *fault = faultOf(triple, symbol);
    if (!fault && triple.isNVPTX())
      fault = faultOnNvptx(symbol, seen);
    if (fault)
      return report(error, view(name) + " cannot express " + fault + ": `" + symbol.getName() + "`");
  }
  return true;
}
