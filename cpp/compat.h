// Every difference between the C++ interfaces of the hosts. No other file tests the version.

#ifndef LLVM_COMPAT_COMPAT_H
#define LLVM_COMPAT_COMPAT_H

#include "interface/attributes.h"

#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

#if LLVM_VERSION_MAJOR >= 17
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/TargetParser/Host.h"
#else
#include "llvm/Analysis/EHPersonalities.h"
#include "llvm/Support/Host.h"
#endif
#if LLVM_VERSION_MAJOR >= 16
#include "llvm/Support/ModRef.h"
#endif

namespace compat {
using namespace llvm;

constexpr unsigned release = LLVM_VERSION_MAJOR;

#if LLVM_VERSION_MAJOR >= 16
template <typename T> using Maybe = std::optional<T>;
#else
template <typename T> using Maybe = Optional<T>;
#endif

inline void choosePointers([[maybe_unused]] LLVMContext &context, [[maybe_unused]] bool opaque) {
#if LLVM_VERSION_MAJOR == 14
  if (opaque)
    context.enableOpaquePointers();
#elif LLVM_VERSION_MAJOR <= 16
  context.setOpaquePointers(opaque);
#endif
}

inline void insert(Instruction *instruction, BasicBlock *block, BasicBlock::iterator before) {
#if LLVM_VERSION_MAJOR >= 16
  instruction->insertInto(block, before);
#else
  block->getInstList().insert(before, instruction);
#endif
}

// Inserts ahead of the debug records that belong to `before`.
inline void insertAheadOfRecords(Instruction *instruction, BasicBlock *block,
                                 BasicBlock::iterator before) {
#if LLVM_VERSION_MAJOR >= 19
  before.setHeadBit(true);
#endif
  insert(instruction, block, before);
}

// Moves an instruction, and those after it, to the end of another block.
inline void moveTail(Instruction &first, BasicBlock &to) {
  BasicBlock &from = *first.getParent();
#if LLVM_VERSION_MAJOR >= 16
  to.splice(to.end(), &from, first.getIterator(), from.end());
#else
  to.getInstList().splice(to.end(), from.getInstList(), first.getIterator(), from.end());
#endif
}

// The flag `nneg`, `disjoint` or `samesign`, of which an instruction can have only one.
inline bool hasLateFlag([[maybe_unused]] const Instruction &instruction) {
#if LLVM_VERSION_MAJOR >= 18
  if (isa<PossiblyNonNegInst>(instruction))
    return instruction.hasNonNeg();
  if (auto *either = dyn_cast<PossiblyDisjointInst>(&instruction))
    return either->isDisjoint();
#endif
#if LLVM_VERSION_MAJOR >= 20
  if (auto *compare = dyn_cast<ICmpInst>(&instruction))
    return compare->hasSameSign();
#endif
  return false;
}

inline void setLateFlag([[maybe_unused]] Instruction &instruction, [[maybe_unused]] bool on) {
#if LLVM_VERSION_MAJOR >= 18
  if (isa<PossiblyNonNegInst>(instruction))
    instruction.setNonNeg(on);
  if (auto *either = dyn_cast<PossiblyDisjointInst>(&instruction))
    either->setIsDisjoint(on);
#endif
#if LLVM_VERSION_MAJOR >= 20
  if (auto *compare = dyn_cast<ICmpInst>(&instruction))
    compare->setSameSign(on);
#endif
}

inline bool verifierCrashesOnStatepoints([[maybe_unused]] const LLVMContext &context) {
#if LLVM_VERSION_MAJOR == 14
  return !context.supportsTypedPointers();
#else
  return false;
#endif
}

#if LLVM_VERSION_MAJOR >= 23
inline Instruction *branch(BasicBlock *to) { return UncondBrInst::Create(to); }
inline Instruction *branch(Value *condition, BasicBlock *yes, BasicBlock *no) {
  return CondBrInst::Create(condition, yes, no);
}
#else
inline Instruction *branch(BasicBlock *to) { return BranchInst::Create(to); }
inline Instruction *branch(Value *condition, BasicBlock *yes, BasicBlock *no) {
  return BranchInst::Create(yes, no, condition);
}
#endif

inline Instruction *append(BasicBlock *block, Instruction *instruction) {
  insert(instruction, block, block->end());
  return instruction;
}

#if LLVM_VERSION_MAJOR >= 20
inline BasicBlock::iterator debugPosition(Instruction *before) { return before->getIterator(); }
#else
inline Instruction *debugPosition(Instruction *before) { return before; }
#endif

// The debug records at the end of an unfinished block live in the context, which frees them late.
inline void dropTrailingRecords([[maybe_unused]] BasicBlock &block) {
#if LLVM_VERSION_MAJOR >= 19
  if (DbgMarker *trailing = block.getTrailingDbgRecords()) {
    trailing->eraseFromParent();
    block.deleteTrailingDbgRecords();
  }
#endif
}

// Gives `visit` the nodes of the debug records that stand before an instruction.
template <typename Visit>
void forEachRecordedNode([[maybe_unused]] Instruction &instruction, [[maybe_unused]] Visit visit) {
#if LLVM_VERSION_MAJOR >= 19
  for (DbgRecord &record : instruction.getDbgRecordRange()) {
    visit(record.getDebugLoc().getAsMDNode());
    if (auto *variable = dyn_cast<DbgVariableRecord>(&record)) {
      visit(variable->getRawVariable());
      visit(variable->getRawLocation());
    } else if (auto *label = dyn_cast<DbgLabelRecord>(&record)) {
      visit(label->getRawLabel());
    }
  }
#endif
}

inline void moveToEnd(GlobalVariable &variable) {
  Module &module = *variable.getParent();
  variable.removeFromParent();
#if LLVM_VERSION_MAJOR >= 17
  module.insertGlobalVariable(&variable);
#else
  module.getGlobalList().push_back(&variable);
#endif
}

// Adds the top-level assembly of `from`, if it has any, after `prelude`.
inline void appendAssembly(Module &to, const Module &from, StringRef prelude) {
#if LLVM_VERSION_MAJOR >= 23
  for (const Module::GlobalAsmFragment &part : from.getModuleInlineAsm())
    to.appendModuleInlineAsm(Module::GlobalAsmFragment(prelude.str() + part.Asm, part.Props));
#else
  if (!from.getModuleInlineAsm().empty())
    to.appendModuleInlineAsm(prelude.str() + from.getModuleInlineAsm());
#endif
}

inline std::string assemblyOf(const Module &module) {
#if LLVM_VERSION_MAJOR >= 23
  std::string text;
  for (const Module::GlobalAsmFragment &part : module.getModuleInlineAsm())
    text += part.Asm;
  return text;
#else
  return module.getModuleInlineAsm();
#endif
}

inline void removeAssembly(Module &module) {
#if LLVM_VERSION_MAJOR >= 23
  module.removeModuleInlineAsm();
#else
  module.setModuleInlineAsm("");
#endif
}

inline unsigned countOnes(const APInt &number) {
#if LLVM_VERSION_MAJOR >= 17
  return number.popcount();
#else
  return number.countPopulation();
#endif
}

// Loads the module's header only, with `layout` in place of the upgraded data layout.
inline Expected<std::unique_ptr<Module>> openBitcode(MemoryBufferRef input, LLVMContext &context,
                                                     [[maybe_unused]] StringRef layout) {
#if LLVM_VERSION_MAJOR >= 16
  auto stated = [=](StringRef, StringRef) { return Maybe<std::string>(layout.str()); };
  return getLazyBitcodeModule(input, context, false, false, ParserCallbacks(stated));
#else
  // These releases upgrade nothing that moves a field.
  return getLazyBitcodeModule(input, context);
#endif
}

inline bool writerForgetsGepTypes([[maybe_unused]] const LLVMContext &context) {
#if LLVM_VERSION_MAJOR == 14
  return !context.supportsTypedPointers();
#else
  return false;
#endif
}

inline std::string tripleOf(const Module &module) { return Triple(module.getTargetTriple()).str(); }

// Debug info

// These fields have no setters, though a distinct node, which is in no table, can change. An
// explicit instantiation may name a private member.
DINode::DIFlags &flagsOf(DIType &type);
DISubprogram::DISPFlags &flagsOf(DISubprogram &function);
bool &localityOf(DIGlobalVariable &variable);
template <auto ofType, auto ofFunction, auto ofVariable> struct DebugFlags {
  friend DINode::DIFlags &flagsOf(DIType &type) { return type.*ofType; }
  friend DISubprogram::DISPFlags &flagsOf(DISubprogram &function) { return function.*ofFunction; }
  friend bool &localityOf(DIGlobalVariable &variable) { return variable.*ofVariable; }
};
template struct DebugFlags<&DIType::Flags, &DISubprogram::SPFlags,
                           &DIGlobalVariable::IsLocalToUnit>;

#if LLVM_VERSION_MAJOR >= 21
inline void setSize(DIType &type, uint64_t bits) {
  Constant *size = ConstantInt::get(Type::getInt64Ty(type.getContext()), bits);
  type.replaceOperandWith(3, ConstantAsMetadata::get(size));
}
#else
void setSize(DIType &type, uint64_t bits);
template <auto size> struct DebugSize {
  friend void setSize(DIType &type, uint64_t bits) { type.*size = bits; }
};
template struct DebugSize<&DIType::SizeInBits>;
#endif

// The place of the operand.
constexpr unsigned membersOfComposite = LLVM_VERSION_MAJOR >= 21 ? 6 : 4;

// Attributes

inline bool fitsType(Attribute::AttrKind kind, Type *type) {
#if LLVM_VERSION_MAJOR >= 20
  return !AttributeFuncs::typeIncompatible(type, AttributeSet()).contains(kind);
#else
  return !AttributeFuncs::typeIncompatible(type).contains(kind);
#endif
}

inline Attribute::AttrKind attributeKind(StringRef name) {
#if LLVM_VERSION_MAJOR >= 21
  if (name == "nocapture")
    return Attribute::Captures;
#endif
  return Attribute::getAttrKindFromName(name);
}

// The form of an attribute that has no value on the oldest host.
inline Attribute plainAttribute(LLVMContext &context, Attribute::AttrKind kind) {
#if LLVM_VERSION_MAJOR >= 21
  if (kind == Attribute::Captures)
    return Attribute::getWithCaptureInfo(context, CaptureInfo::none());
#endif
#if LLVM_VERSION_MAJOR >= 15
  if (kind == Attribute::UWTable)
    return Attribute::getWithUWTableKind(context, UWTableKind::Default);
#endif
  return Attribute::get(context, kind);
}

// Whether the attribute says less than the name that `attributeKind` found it by.
inline bool isWeakerThanItsName([[maybe_unused]] Attribute attribute) {
#if LLVM_VERSION_MAJOR >= 21
  return attribute.hasAttribute(Attribute::Captures) &&
         !capturesNothing(attribute.getCaptureInfo());
#else
  return false;
#endif
}

// The modes for subnormal numbers are string attributes on the oldest host. A host with an
// attribute of its own for them ignores the strings.
#if LLVM_VERSION_MAJOR >= 23
constexpr StringRef denormalsOfAll = "denormal-fp-math", denormalsOfFloat = "denormal-fp-math-f32";

inline AttributeList withDenormalStrings(LLVMContext &context, AttributeList list) {
  if (!list.hasFnAttr(Attribute::DenormalFPEnv))
    return list;
  DenormalFPEnv modes = list.getFnAttr(Attribute::DenormalFPEnv).getDenormalFPEnv();
  list = list.removeFnAttribute(context, Attribute::DenormalFPEnv);
  if (modes.DefaultMode != DenormalMode::getIEEE())
    list = list.addFnAttribute(context, denormalsOfAll, modes.DefaultMode.str());
  if (modes.F32Mode != modes.DefaultMode)
    list = list.addFnAttribute(context, denormalsOfFloat, modes.F32Mode.str());
  return list;
}

inline AttributeList withHostsDenormals(LLVMContext &context, AttributeList list) {
  auto modeOf = [&](StringRef key, DenormalMode absent) {
    return list.hasFnAttr(key) ? parseDenormalFPAttribute(list.getFnAttr(key).getValueAsString())
                               : absent;
  };
  DenormalMode all = modeOf(denormalsOfAll, DenormalMode::getIEEE());
  DenormalMode single = modeOf(denormalsOfFloat, all);
  if (!all.isValid() || !single.isValid() ||
      DenormalFPEnv(all, single) == DenormalFPEnv::getDefault())
    return list;
  AttrBuilder modes(context);
  return list.removeFnAttribute(context, denormalsOfAll)
      .removeFnAttribute(context, denormalsOfFloat)
      .addFnAttributes(context, modes.addDenormalFPEnvAttr(DenormalFPEnv(all, single)));
}
#else
inline AttributeList withDenormalStrings(LLVMContext &, AttributeList list) { return list; }
inline AttributeList withHostsDenormals(LLVMContext &, AttributeList list) { return list; }
#endif

constexpr uint32_t anyAccess = LC_MEMORY_READ | LC_MEMORY_WRITE;
constexpr uint32_t anyPlace = LC_MEMORY_ARGUMENTS | LC_MEMORY_INACCESSIBLE | LC_MEMORY_OTHER;

#if LLVM_VERSION_MAJOR >= 16
inline uint32_t memoryEffects(AttributeList list) {
  MemoryEffects effects = list.getMemoryEffects();
  if (effects.doesNotAccessMemory())
    return 0;
  uint32_t access = effects.onlyReadsMemory()    ? uint32_t(LC_MEMORY_READ)
                    : effects.onlyWritesMemory() ? uint32_t(LC_MEMORY_WRITE)
                                                 : anyAccess;
  if (effects.onlyAccessesArgPointees())
    return access | LC_MEMORY_ARGUMENTS;
  if (effects.onlyAccessesInaccessibleMem())
    return access | LC_MEMORY_INACCESSIBLE;
  if (effects.onlyAccessesInaccessibleOrArgMem())
    return access | LC_MEMORY_ARGUMENTS | LC_MEMORY_INACCESSIBLE;
  return access | anyPlace;
}

inline AttributeList withMemoryEffects(LLVMContext &context, AttributeList list, uint32_t wanted) {
  ModRefInfo access = (wanted & LC_MEMORY_READ ? ModRefInfo::Ref : ModRefInfo::NoModRef) |
                      (wanted & LC_MEMORY_WRITE ? ModRefInfo::Mod : ModRefInfo::NoModRef);
  MemoryEffects effects(wanted & LC_MEMORY_OTHER ? access : ModRefInfo::NoModRef);
  if (wanted & LC_MEMORY_ARGUMENTS)
    effects |= MemoryEffects::argMemOnly(access);
  if (wanted & LC_MEMORY_INACCESSIBLE)
    effects |= MemoryEffects::inaccessibleMemOnly(access);
  list = list.removeFnAttribute(context, Attribute::Memory);
  if (effects == MemoryEffects::unknown())
    return list;
  return list.addFnAttribute(context, Attribute::getWithMemoryEffects(context, effects));
}
#else
// Each old attribute with the effects that it leaves possible.
constexpr std::pair<Attribute::AttrKind, uint32_t> memoryAttributes[] = {
    {Attribute::ReadNone, 0},
    {Attribute::ReadOnly, LC_MEMORY_READ | anyPlace},
    {Attribute::WriteOnly, LC_MEMORY_WRITE | anyPlace},
    {Attribute::ArgMemOnly, anyAccess | LC_MEMORY_ARGUMENTS},
    {Attribute::InaccessibleMemOnly, anyAccess | LC_MEMORY_INACCESSIBLE},
    {Attribute::InaccessibleMemOrArgMemOnly,
     anyAccess | LC_MEMORY_ARGUMENTS | LC_MEMORY_INACCESSIBLE}};

inline uint32_t memoryEffects(AttributeList list) {
  uint32_t effects = anyAccess | anyPlace;
  for (auto [kind, possible] : memoryAttributes)
    if (list.hasFnAttr(kind))
      effects &= possible;
  return effects;
}

inline AttributeList withMemoryEffects(LLVMContext &context, AttributeList list, uint32_t wanted) {
  for (auto [kind, possible] : memoryAttributes) {
    list = list.removeFnAttribute(context, kind);
    if (possible == wanted ||
        (wanted && (possible == (wanted | anyPlace) || possible == (wanted | anyAccess))))
      list = list.addFnAttribute(context, kind);
  }
  return list;
}
#endif

// Intrinsics and inline assembly

inline Intrinsic::ID lookupIntrinsic(StringRef name) {
#if LLVM_VERSION_MAJOR >= 20
  return Intrinsic::lookupIntrinsicID(name);
#else
  return Function::lookupIntrinsicID(name);
#endif
}

// Finds the types that the intrinsic is overloaded on, which differ between hosts.
inline bool matchOverloads(Intrinsic::ID id, FunctionType *type, SmallVectorImpl<Type *> &found) {
#if LLVM_VERSION_MAJOR >= 23
  return Intrinsic::isSignatureValid(id, type, found);
#else
  SmallVector<Intrinsic::IITDescriptor, 8> table;
  Intrinsic::getIntrinsicInfoTableEntries(id, table);
  ArrayRef<Intrinsic::IITDescriptor> rest = table;
  return Intrinsic::matchIntrinsicSignature(type, rest, found) ==
             Intrinsic::MatchIntrinsicTypes_Match &&
         !Intrinsic::matchIntrinsicVarArg(type->isVarArg(), rest);
#endif
}

inline Function *declareIntrinsic(Module *module, Intrinsic::ID id, ArrayRef<Type *> overloads) {
#if LLVM_VERSION_MAJOR >= 20
  return Intrinsic::getOrInsertDeclaration(module, id, overloads);
#else
  return Intrinsic::getDeclaration(module, id, overloads);
#endif
}

inline bool isImmediateParam(LLVMContext &context, Intrinsic::ID id,
                             [[maybe_unused]] FunctionType *type, unsigned index) {
#if LLVM_VERSION_MAJOR >= 21
  return Intrinsic::getAttributes(context, id, type).hasParamAttr(index, Attribute::ImmArg);
#else
  return Intrinsic::getAttributes(context, id).hasParamAttr(index, Attribute::ImmArg);
#endif
}

inline bool constraintsFit(FunctionType *type, StringRef constraints) {
#if LLVM_VERSION_MAJOR >= 15
  return !errorToBool(InlineAsm::verify(type, constraints));
#else
  return InlineAsm::Verify(type, constraints);
#endif
}

// Targets

#if LLVM_VERSION_MAJOR >= 18
using CodegenLevel = CodeGenOptLevel;
constexpr auto assemblyFile = CodeGenFileType::AssemblyFile;
constexpr auto objectFile = CodeGenFileType::ObjectFile;

inline ArrayRef<SubtargetFeatureKV> knownFeatures(const MCSubtargetInfo &info) {
  return info.getAllProcessorFeatures();
}
#else
using CodegenLevel = CodeGenOpt::Level;
constexpr auto assemblyFile = CGFT_AssemblyFile;
constexpr auto objectFile = CGFT_ObjectFile;

// The table has no getter yet. An explicit instantiation may name a private member.
ArrayRef<SubtargetFeatureKV> knownFeatures(const MCSubtargetInfo &info);
template <ArrayRef<SubtargetFeatureKV> MCSubtargetInfo::*table> struct FeatureTable {
  friend ArrayRef<SubtargetFeatureKV> knownFeatures(const MCSubtargetInfo &info) {
    return info.*table;
  }
};
template struct FeatureTable<&MCSubtargetInfo::ProcFeatures>;
#endif

// The name that the architecture has on the oldest host.
inline StringRef architectureOf(const Triple &triple) {
  return triple.isAMDGCN() ? "amdgcn" : Triple::getArchTypeName(triple.getArch());
}

#if LLVM_VERSION_MAJOR >= 23
inline StringRef nameOf(const SubtargetFeatureKV &feature) { return feature.key(); }
#else
inline StringRef nameOf(const SubtargetFeatureKV &feature) { return feature.Key; }
#endif

#if LLVM_VERSION_MAJOR >= 21
inline const Triple &machineTriple(const Triple &triple) { return triple; }
#else
inline const std::string &machineTriple(const Triple &triple) { return triple.str(); }
#endif

inline MCSubtargetInfo *createSubtarget(const Target &target, const Triple &triple, StringRef cpu,
                                        StringRef features) {
#if LLVM_VERSION_MAJOR >= 22
  return target.createMCSubtargetInfo(triple, cpu, features);
#else
  return target.createMCSubtargetInfo(triple.str(), cpu, features);
#endif
}

constexpr bool aarch64PreservesAll = LLVM_VERSION_MAJOR >= 17;
constexpr bool hasAddressConstraints = LLVM_VERSION_MAJOR >= 15;
constexpr bool packsOddLanes = LLVM_VERSION_MAJOR >= 15;
constexpr bool nvptxPacksBits = LLVM_VERSION_MAJOR >= 23;
constexpr bool writesPcSections = LLVM_VERSION_MAJOR >= 16;
constexpr bool moreHaveStackMaps = LLVM_VERSION_MAJOR >= 20; // RISC-V and LoongArch
constexpr bool x86LoopsOnVolatileVectors = LLVM_VERSION_MAJOR >= 21;
constexpr bool riscvPreservesMost = LLVM_VERSION_MAJOR >= 22;

#if LLVM_VERSION_MAJOR >= 16
using SectionAlign = Align;
#else
using SectionAlign = uint32_t;
#endif

// A template, so that only the file that runs passes needs the header.
template <typename Standard>
std::unique_ptr<Standard> makeInstrumentation([[maybe_unused]] LLVMContext &context, bool logs,
                                              bool verifies) {
#if LLVM_VERSION_MAJOR >= 16
  return std::make_unique<Standard>(context, logs, verifies);
#else
  return std::make_unique<Standard>(logs, verifies);
#endif
}

// `Os` or `Oz`. A host that lacks them is never asked.
template <typename Level> Level sizeLevel([[maybe_unused]] bool isSmallest) {
#if LLVM_VERSION_MAJOR >= 23
  return Level::O2;
#else
  return isSmallest ? Level::Oz : Level::Os;
#endif
}

inline void emulateThreadLocals(TargetOptions &options) {
  options.EmulatedTLS = true;
#if LLVM_VERSION_MAJOR <= 16
  options.ExplicitEmulatedTLS = true;
#endif
}

} // namespace compat

#endif
