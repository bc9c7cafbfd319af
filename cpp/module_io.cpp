// Reading, verifying and writing modules.

#include "bridge.h"
#include "gep_types.h"
#include "hidden_statepoints.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

// LLVM's upgrade of debug info ends the process if the rest of the module is invalid.
static bool survivesDebugUpgrade(Module &module, LcSink error) {
  bool brokenDebugInfo = false;
  SinkStream problems(error);
  return getDebugMetadataVersionFromModule(module) != DEBUG_METADATA_VERSION ||
         !verifyModule(module, &problems.out, &brokenDebugInfo);
}

// LLVM strips the debug info of another version, but for the units that named metadata leads to.
// Those are then listed nowhere, which its verifier objects to.
static void dropUnlistedUnits(Module &module) {
  if (module.getNamedMetadata("llvm.dbg.cu"))
    return;
  for (NamedMDNode &named : module.named_metadata()) {
    SmallVector<MDNode *, 4> nodes(named.op_begin(), named.op_end());
    named.clearOperands();
    for (MDNode *node : nodes)
      if (!isa<DICompileUnit>(node))
        named.addOperand(node);
  }
}

LLVMModuleRef lc_parse_text(LLVMContextRef context, LcStr input, LcStr name, LcStr layout,
                            LcSink error) {
  auto module = std::make_unique<Module>(view(name), *unwrap(context));
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(view(input), view(name)), SMLoc());
  // The lexer's warnings, such as that on `ptr` in typed mode, would go to standard error.
  sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  SMDiagnostic problem;
  auto stated = [&](auto...) { return compat::Maybe<std::string>(view(layout).str()); };
  LLParser parser(view(input), sources, problem, module.get(), nullptr, *unwrap(context));
  if (parser.Run(/*UpgradeDebugInfo=*/false, stated)) {
    problem.print(nullptr, SinkStream(error).out, /*ShowColors=*/false, /*ShowKindLabel=*/false);
    return nullptr;
  }
  HiddenStatepoints hidden(*module);
  if (!survivesDebugUpgrade(*module, error))
    return nullptr;
  UpgradeDebugInfo(*module);
  return wrap(module.release());
}

LLVMModuleRef lc_parse_bitcode(LLVMContextRef context, LcStr input, LcStr name, LcStr layout,
                               bool keeps_flags, LcSink error) {
  auto failed = [&](Error problem) {
    return problem && !report(error, toString(std::move(problem)));
  };
  auto opened = compat::openBitcode({view(input), view(name)}, *unwrap(context), view(layout));
  if (failed(opened.takeError()))
    return nullptr;
  Module &module = **opened;
  if (failed(module.materializeMetadata()))
    return nullptr;
  for (Function &function : module)
    if (failed(function.materialize()))
      return nullptr;
  SmallVector<LLVMMetadataRef, 8> written;
  if (keeps_flags && module.getModuleFlagsMetadata())
    for (MDNode *flag : module.getModuleFlagsMetadata()->operands())
      written.push_back(wrap(flag));
  HiddenStatepoints hidden(module);
  if (!survivesDebugUpgrade(module, error) || failed(module.materializeAll()))
    return nullptr;
  if (!written.empty())
    lc_module_set_flags(wrap(&module), written.data(), written.size());
  dropUnlistedUnits(module);
  forgetGepTypes(module);
  return wrap(opened->release());
}

void lc_module_dispose(LLVMModuleRef module) {
  for (Function &function : *unwrap(module))
    for (BasicBlock &block : function)
      compat::dropTrailingRecords(block);
  delete unwrap(module);
}

bool lc_module_verify(LLVMModuleRef module, LcSink error) {
  SinkStream problems(error);
  HiddenStatepoints hidden(*unwrap(module));
  return !verifyModule(*unwrap(module), &problems.out);
}

void lc_module_print(LLVMModuleRef module, LcSink text) {
  unwrap(module)->print(SinkStream(text).out, nullptr);
}

void lc_module_write_bitcode(LLVMModuleRef module, LcSink bytes) {
  mentionGepTypes(*unwrap(module));
  WriteBitcodeToFile(*unwrap(module), SinkStream(bytes).out);
  forgetGepTypes(*unwrap(module));
}

void lc_type_print(LLVMTypeRef type, LcSink text) {
  unwrap(type)->print(SinkStream(text).out, /*IsForDebug=*/false, /*NoDetails=*/true);
}

void lc_value_print(LLVMValueRef value, bool as_operand, LcSink text) {
  SinkStream stream(text);
  if (as_operand)
    unwrap(value)->printAsOperand(stream.out, /*PrintType=*/false);
  else
    unwrap(value)->print(stream.out);
}

void lc_metadata_print(LLVMModuleRef module, LLVMMetadataRef metadata, LcSink text) {
  unwrap(metadata)->print(SinkStream(text).out, unwrap(module));
}
