// The shim: the C functions of a guest release, carried out by the host.
//
// It is compiled once for each host from 15 on; the guest is known at link time. The files here
// are for every host. Those under hosts/ stand in for conditionals: `from_19.cpp` is compiled for
// the hosts that have what changed in LLVM 19, and `before_19.cpp` for the others. A word may
// follow the number.
//
// SHIM(name) marks a C function, and src/host/shim/sources.rs reads these marks. A guest takes the
// function if the file's release lies between it and the host; in a file for every host, always.
// Further arguments say otherwise: SHIM(name, 21) is for pairs that have 21 between them, `<21`
// only for the older guests among these, and `>=21` only for the newer ones.
//
// A handle of the C API is a pointer to the C++ object, so parameters have the C++ types.

#ifndef LLVM_COMPAT_SHIM_H
#define LLVM_COMPAT_SHIM_H

#include "../compat.h"

#include "llvm-c/Core.h"
#include "llvm-c/DebugInfo.h"
#include "llvm-c/Error.h"
#include "llvm-c/Orc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/InitializePasses.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

// The shim calls what the host has deprecated, on behalf of guests that had not.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wunused-function"

#define SHIM(name, ...) lc_shim_##name
// Weak, so that a link may name the shim twice. Hidden, so that no other library's calls reach it.
#define EXPORT extern "C" __attribute__((weak, visibility("hidden")))
// The host's own function, even if the shim has taken its name.
#define ORIGINAL(name)                                                                             \
  ([] {                                                                                            \
    static void *const found = lc_find_original(#name);                                            \
    return found ? reinterpret_cast<decltype(&name)>(found) : &name;                               \
  }())

// The name of the C function that is being defined.
#define THIS_FUNCTION (__func__ + sizeof "lc_shim_" - 1)

// Flags such as `exact` and `nsw` only add poison, so the plain result serves.
#define BINARY_CONSTANT(function, opcode)                                                          \
  EXPORT Constant *function(Constant *left, Constant *right) {                                     \
    return required(THIS_FUNCTION, foldBinary(Instruction::opcode, left, right));                  \
  }

#define FUNCTION_PASS(function, pipeline)                                                          \
  EXPORT void function(legacy::PassManagerBase *manager) { addFunctionPasses(*manager, pipeline); }

#define MODULE_PASS(function, pipeline)                                                            \
  EXPORT void function(legacy::PassManagerBase *manager) { addModulePasses(*manager, pipeline); }

// The shim adds passes by name, so a group that the host no longer registers needs nothing else.
#define PASS_GROUP(function, group)                                                                \
  EXPORT void function(PassRegistry *registry) { initialize##group(*registry); }

#define CAST_CONSTANT(function, opcode)                                                            \
  EXPORT Constant *function(Constant *value, Type *type) {                                         \
    return required(THIS_FUNCTION, foldCast(Instruction::opcode, value, type));                    \
  }

#pragma GCC visibility push(hidden)
extern "C" {
// glue.cpp defines these.
extern const unsigned lc_guest[3];
extern const char lc_converter[];
[[noreturn]] void lc_stop(const char *function, const char *reason);
void *lc_find_original(const char *name);
}
#pragma GCC visibility pop

using namespace llvm;

// Nothing in here can clash with the adaptor, or with a crate's own C++.
namespace {

using Builder = IRBuilder<>;
constexpr unsigned host = compat::release;
constexpr unsigned anyRelease = ~0u;
inline unsigned guest() { return lc_guest[0]; }

inline bool hasPrefix(StringRef text, StringRef prefix) { return text.consume_front(prefix); }
// `words` are separated by spaces.
inline bool isOneOf(StringRef word, StringRef words) {
  return is_contained(split(words, ' '), word);
}
inline char *newMessage(const Twine &text) { return LLVMCreateMessage(text.str().c_str()); }
inline LLVMErrorRef newError(const Twine &text) {
  return LLVMCreateStringError(text.str().c_str());
}

// The flags of an instruction, such as `nsw`. The host copies and compares the bits that it gives
// no meaning, and neither prints nor writes them. So they can hold the flags of later releases.
struct Flags : Value {
  static unsigned get(Value *value) { return value->getRawSubclassOptionalData(); }
  static void set(Value *value, unsigned bits, bool on) {
    static_cast<Flags *>(value)->SubclassOptionalData = on ? get(value) | bits : get(value) & ~bits;
  }
};

inline APInt wideNumber(unsigned bits, const uint64_t *words) {
  return APInt(bits, ArrayRef<uint64_t>(words, (bits + 63) / 64));
}

inline SmallVector<OperandBundleDef, 2> copyBundles(OperandBundleDef **bundles, unsigned count) {
  SmallVector<OperandBundleDef, 2> copies;
  for (unsigned index = 0; index < count; ++index)
    copies.push_back(*bundles[index]);
  return copies;
}

// Takes over references to ORC's symbols.
inline std::vector<std::string> takeSymbols(LLVMOrcCSymbolsList list) {
  std::vector<std::string> names;
  for (size_t index = 0; index < list.Length; ++index) {
    names.push_back(LLVMOrcSymbolStringPoolEntryStr(list.Symbols[index]));
    LLVMOrcReleaseSymbolStringPoolEntry(list.Symbols[index]);
  }
  return names;
}

// `LLVMDbgRecordKind`
enum : unsigned { labelRecord, declareRecord, valueRecord, assignRecord };

struct Renaming {
  const char *before, *after;
  unsigned release;
};

// `renamings` are in the order of their releases.
inline StringRef renamed(ArrayRef<Renaming> renamings, StringRef name, unsigned from, unsigned to) {
  for (const Renaming &row : renamings)
    if (from < row.release && row.release <= to && name == row.before)
      name = row.after;
  for (const Renaming &row : reverse(renamings))
    if (to < row.release && row.release <= from && name == row.after)
      name = row.before;
  return name;
}

inline StringRef hostName(ArrayRef<Renaming> renamings, StringRef name) {
  return renamed(renamings, name, guest(), host);
}

// From 23 a vector of equal lanes can be a constant of its lane's class.
inline bool isWholeSplat(Value *value) {
  return isa_and_nonnull<ConstantInt, ConstantFP, ConstantPointerNull>(value) &&
         value->getType()->isVectorTy();
}

// A call that does nothing, and that every back end and the interpreter take.
inline CallInst *buildPlaceholder(Builder &builder) {
  return builder.CreateAssumption(builder.getTrue());
}

// attributes.cpp
Attribute standIn(LLVMContext &context, StringRef name, StringRef value);
StringRef guestAttributeName(unsigned kind);

// constants.cpp. These give null where the host has no form for the result.
Constant *foldBinary(unsigned opcode, Constant *left, Constant *right);
Constant *foldCast(unsigned opcode, Constant *value, Type *type);
Constant *required(const char *function, Constant *folded);

// debug_info.cpp
void describeVariable(DIBuilder &builder, bool declares, Value *value, DILocalVariable *variable,
                      DIExpression *expression, const DILocation *location, Instruction *before);
Instruction *insertPlaceholder(BasicBlock *block, Instruction *before, const DILocation *location);
bool wantsRecords(const Module &module);

// emit.cpp
void markFunctions(Module &module);

// intrinsic_calls.cpp and intrinsics.cpp
Value *buildCall(Builder &builder, FunctionType *type, Value *callee, ArrayRef<Value *> arguments,
                 ArrayRef<OperandBundleDef> bundles, const char *name);
void lowerFacades(Module &module);
bool mapCallAttribute(CallBase &call, unsigned &index);
void noteCallAttribute(CallBase &call, unsigned index, Attribute attribute);
Function *findFunction(Module &module, StringRef name);
Function *addFunction(Module &module, StringRef name, FunctionType *type);

// kinds.cpp
AtomicRMWInst::BinOp hostAtomicOperation(const char *function, unsigned number);
void setScope(Instruction &instruction, SyncScope::ID scope);

// later_text.cpp
std::string hostText(StringRef text);

// metadata_kinds.cpp
unsigned hostMetadataKind(LLVMContext &context, unsigned kind);

// legacy_passes.cpp, pass_names.cpp and passes.cpp
struct PassOptions {
  PipelineTuningOptions tuning;
  std::string aliasAnalyses;
  int inlinerThreshold = -1;
  bool inlines = true;
  bool logs = false;
  bool verifiesEach = false;
};
struct HostPipeline {
  std::string text;
  // From 23, attributes of the functions take the place of `Os` and `Oz`.
  SmallVector<Attribute::AttrKind, 2> sizeAttributes;
};
HostPipeline hostPipeline(StringRef pipeline);
void addFunctionPasses(legacy::PassManagerBase &manager, StringRef pipeline);
void addModulePasses(legacy::PassManagerBase &manager, StringRef pipeline, PassOptions = {});
void addHostPass(legacy::PassManagerBase &manager, Pass *pass);
void addCoroutinePass(legacy::PassManagerBase &manager, StringRef name);
void addModuleChange(legacy::PassManagerBase &manager, std::function<bool(Module &)> change);

// Each of these has two definitions under hosts/, one for each side of a release.
std::unique_ptr<StandardInstrumentations> newInstrumentation(LLVMContext &, const PassOptions &);
// Gives false if the host's tuning options have no place for it.
bool setInlinerThreshold(PipelineTuningOptions &tuning, int threshold);
bool hasTypedPointers(LLVMContext &context);
// Stops for an opaque pointer.
Type *pointeeOf(const char *function, Value *pointer);
void upgradeKernelAnnotations(Module &module);
void registerLostPasses(PassBuilder &builder);

} // namespace

#endif
