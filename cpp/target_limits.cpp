// Valid IR that a target or its object format cannot express. Its back end would end the process.

#include "target_limits.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/MC/MCSectionMachO.h"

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

// No relocation fills a field that is wider than an address, unless the architecture shares its
// relocations with a 64-bit one.
static bool isWideAddress(const Value *value, const Triple &triple, const DataLayout &layout) {
  bool has64 = triple.isArch64Bit() || triple.isRISCV() || triple.isMIPS() || triple.isNVPTX();
  auto *number = dyn_cast<PtrToIntOperator>(value);
  return number && number->getType()->isIntegerTy() &&
         isa<GlobalValue>(number->getPointerOperand()->stripInBoundsConstantOffsets()) &&
         number->getType()->getIntegerBitWidth() >
             std::max(layout.getPointerTypeSizeInBits(number->getOperand(0)->getType()),
                      has64 ? 64 : layout.getPointerSizeInBits());
}

// The oldest host pads each lane, where loads expect them packed, and may then write gigabytes.
static bool hasOddLanes(const Value *value, const DataLayout &layout) {
  auto *vector = dyn_cast<ConstantVector>(value);
  Type *lane = value->getType()->getScalarType();
  return vector && vector->getNumOperands() > 1 &&
         layout.getTypeSizeInBits(lane) != layout.getTypeAllocSizeInBits(lane);
}

static const char *faultOfInitializer(const Triple &triple, const DataLayout &layout,
                                      const Value *initializer) {
  SmallVector<const Value *, 8> pending{initializer};
  SmallPtrSet<const Value *, 8> seen;
  while (!pending.empty()) {
    const Value *part = pending.pop_back_val();
    if (isWideAddress(part, triple, layout))
      return "an initialiser with an address in an integer that is wider than a pointer";
    // Its back end writes whole bytes for each lane, past the end of its buffer.
    if (triple.isNVPTX() && !compat::nvptxPacksBits && hasOddLanes(part, layout) &&
        part->getType()->getScalarSizeInBits() % 8 != 0)
      return "an initialiser with a vector of lanes such as `i1`, on this LLVM";
    if (!compat::packsOddLanes && hasOddLanes(part, layout))
      return "an initialiser with a vector of lanes such as `i1` or `i24`, on this LLVM";
    if (isa<ConstantAggregate>(part) && seen.insert(part).second)
      append_range(pending, cast<User>(part)->operand_values());
  }
  return nullptr;
}

// The back end for AArch64 moves a struct or an array that holds a vector into a variable.
static bool promotesOddLanes(const Triple &triple, const Function &function) {
  if (compat::packsOddLanes || !triple.isAArch64())
    return false;
  const DataLayout &layout = function.getParent()->getDataLayout();
  for (const Instruction &instruction : instructions(function))
    for (const Value *operand : instruction.operand_values())
      if (isa<ConstantStruct, ConstantArray>(operand) && faultOfInitializer(triple, layout, operand))
        return true;
  return false;
}

static const char *faultOf(const Triple &triple, const GlobalValue &symbol) {
  if (symbol.hasAppendingLinkage() && symbol.getName().substr(0, 5) != "llvm.")
    return "appending linkage";
  if (symbol.hasCommonLinkage() && triple.isWasm())
    return "common linkage";
  auto *object = dyn_cast<GlobalObject>(&symbol);
  if (!object || object->isDeclaration() ||
      (isa<GlobalVariable>(object) && object->getSection() == "llvm.metadata"))
    return nullptr;
  StringRef section = object->getSection().split('.').second.split('.').first;
  if (triple.isOSBinFormatELF() && (section == "tbss" || section == "tdata") &&
      !object->isThreadLocal())
    return "a shared variable in a thread-local section";
  if (triple.isOSBinFormatMachO() && object->hasSection() && !isMachOSection(object->getSection()))
    return "a section that is not written as `SEGMENT,section`";
  if (auto *variable = dyn_cast<GlobalVariable>(object))
    if (const char *fault = faultOfInitializer(triple, variable->getParent()->getDataLayout(),
                                               variable->getInitializer()))
      return fault;
  auto *function = dyn_cast<Function>(object);
  if (function && promotesOddLanes(triple, *function))
    return "a constant that holds a vector of lanes such as `i1` or `i24`, on this LLVM";
  if (function)
    if (const char *fault = faultOfCode(triple, *function))
      return fault;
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
  if (triple.isOSWindows() && unwrap(module)->getCodeViewFlag())
    if (const DIType *record = findUnnamedCycle(*unwrap(module)))
      return report(error, "CodeView cannot express an unnamed type that refers to itself: " +
                               record->getFilename() + ":" + Twine(record->getLine()));
  return true;
}
