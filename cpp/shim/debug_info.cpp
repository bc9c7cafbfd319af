// Debug info that differs across several releases.

#include "shim.h"

namespace {

// DWARF's code for a member of the guest's `LLVMDWARFSourceLanguage`. That enum lists the standard
// languages which the release knows, mostly in the order of their codes, and then three of vendors.
unsigned languageCode(unsigned member) {
  constexpr struct {
    unsigned first, last, release;
  } runs[] = {{0x01, 0x25, 14},     {0x26, 0x28, 16},     {0x2a, 0x2f, 16},    {0x30, 0x32, 19},
              {0x33, 0x33, 17},     {0x34, 0x39, 19},     {0x40, 0x42, 19},    {0x3d, 0x3d, 20},
              {0x8001, 0x8001, 14}, {0x8e57, 0x8e57, 14}, {0xb000, 0xb000, 14}};
  for (auto [first, last, release] : runs) {
    if (release > guest())
      continue;
    if (member <= last - first)
      return first + member;
    member -= last - first + 1;
  }
  lc_stop("LLVMDIBuilderCreateCompileUnit", "the guest has no language with this number");
}

// An instruction for a guest that expects the call of a debug intrinsic.
Instruction *insertPlaceholder(BasicBlock *block, Instruction *before, const DILocation *location) {
  Builder builder(block, before ? before->getIterator() : block->end());
  builder.SetCurrentDebugLocation(location);
  return buildPlaceholder(builder);
}

// From 21 only an address can be declared, and no earlier back end made anything of another value.
void describeVariable(DIBuilder &builder, bool declares, Value *value, DILocalVariable *variable,
                      DIExpression *expression, const DILocation *location, Instruction *before) {
  auto position = compat::debugPosition(before);
  if (declares && value->getType()->isIntOrPtrTy())
    builder.insertDeclare(value, variable, expression, location, position);
  else
    builder.insertDbgValueIntrinsic(value, variable, expression, location, position);
}

// LLVM 19 and 20 let a module have calls of debug intrinsics in place of records. Other hosts have
// just one form, so the guest's choice is only noted.
constexpr const char *intrinsicsMark = "llvm-compat.debug-intrinsics";

bool wantsRecords(const Module &module) { return !module.getNamedMetadata(intrinsicsMark); }

} // namespace

EXPORT LLVMBool SHIM(LLVMIsNewDbgInfoFormat, >=19, <21)(Module *module) {
  return wantsRecords(*module);
}

EXPORT void SHIM(LLVMSetIsNewDbgInfoFormat, >=19, <21)(Module *module, LLVMBool records) {
  NamedMDNode *mark = module->getOrInsertNamedMetadata(intrinsicsMark);
  if (records)
    mark->eraseFromParent();
}

EXPORT Metadata *SHIM(LLVMDIBuilderCreateCompileUnit)(
    DIBuilder *builder, unsigned language, DIFile *file, const char *producer,
    size_t producerLength, LLVMBool isOptimized, const char *flags, size_t flagsLength,
    unsigned runtimeVersion, const char *splitName, size_t splitNameLength, unsigned emissionKind,
    unsigned splitId, LLVMBool inlinesInSplit, LLVMBool forProfiling, const char *sysroot,
    size_t sysrootLength, const char *sdk, size_t sdkLength) {
  return builder->createCompileUnit(
      uint16_t(languageCode(language)), file, {producer, producerLength}, isOptimized,
      {flags, flagsLength}, runtimeVersion, {splitName, splitNameLength},
      DICompileUnit::DebugEmissionKind(emissionKind), splitId, inlinesInSplit, forProfiling,
      DICompileUnit::DebugNameTableKind::Default, false, {sysroot, sysrootLength},
      {sdk, sdkLength});
}
