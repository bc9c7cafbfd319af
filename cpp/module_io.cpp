// Reading, verifying and writing modules.

#include "contain.h"
#include "gep_types.h"
#include "hidden_statepoints.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

#include <optional>

// The verifier takes this flag for a node without a look.
static bool hasSoundProfile(const Module &module, LcSink error) {
  if (const NamedMDNode *flags = module.getModuleFlagsMetadata())
    for (const MDNode *flag : flags->operands()) {
      auto *key = flag->getNumOperands() == 3 ? dyn_cast_or_null<MDString>(flag->getOperand(1))
                                              : nullptr;
      if (key && key->getString() == "CG Profile" && !dyn_cast_or_null<MDNode>(flag->getOperand(2)))
        return report(error, "the module is not valid: the flag `CG Profile` takes a node of edges");
    }
  return true;
}

// LLVM's upgrade of debug info ends the process if the rest of the module is invalid, and tells
// standard error why it drops debug info that is.
static bool survivesDebugUpgrade(Module &module, LcSink error) {
  if (!hasSoundProfile(module, error))
    return false;
  if (getDebugMetadataVersionFromModule(module) != DEBUG_METADATA_VERSION)
    return true;
  bool brokenDebugInfo = false;
  std::string problems;
  raw_string_ostream out(problems);
  if (verifyModule(module, &out, &brokenDebugInfo))
    return report(error, out.str());
  if (brokenDebugInfo) {
    StripDebugInfo(module);
    warn(module.getContext(), "the debug info is not valid, and is dropped: " + out.str());
  }
  return true;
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

// The jump out of LLVM must not pass over the frames of a sink in Rust.
static uint32_t containWithSink(LcSink error, function_ref<void(LcSink)> work) {
  std::string cause;
  auto append = [](void *text, LcStr more) {
    static_cast<std::string *>(text)->append(more.data, more.len);
  };
  uint32_t ending = contain(error, [&] { work({&cause, append}); });
  if (ending == LC_ENDED_WELL)
    put(error, cause);
  return ending;
}

uint32_t lc_parse_input(LLVMContextRef context, LcStr input, bool is_text, LcStr name, LcStr layout,
                        LLVMModuleRef *result, LcSink error) {
  return containWithSink(error, [&](LcSink cause) {
    *result = is_text ? lc_parse_text(context, input, name, layout, cause)
                      : lc_parse_bitcode(context, input, name, layout, false, cause);
  });
}

uint32_t lc_module_verify_input(LLVMModuleRef module, bool *is_valid, LcSink error) {
  return containWithSink(error, [&](LcSink cause) { *is_valid = lc_module_verify(module, cause); });
}

void lc_module_dispose(LLVMModuleRef module) {
  for (Function &function : *unwrap(module))
    for (BasicBlock &block : function)
      compat::dropTrailingRecords(block);
  delete unwrap(module);
}

bool lc_module_verify(LLVMModuleRef module, LcSink error) {
  if (const Function *function = findLostRelocation(*unwrap(module)))
    return reportLostRelocation(*function, error);
  SinkStream problems(error);
  HiddenStatepoints hidden(*unwrap(module));
  return !verifyModule(*unwrap(module), &problems.out);
}

void lc_module_print(LLVMModuleRef module, LcSink text) {
  HiddenStatepoints hidden(*unwrap(module), HiddenStatepoints::Printer);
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
  auto *function = dyn_cast<Function>(unwrap(value));
  if (isLostRelocation(unwrap(value)))
    function = unwrap<Instruction>(value)->getFunction();
  std::optional<HiddenStatepoints> hidden;
  if (function && !as_operand)
    hidden.emplace(*function->getParent(), HiddenStatepoints::Printer);
  if (as_operand)
    unwrap(value)->printAsOperand(stream.out, /*PrintType=*/false);
  else
    unwrap(value)->print(stream.out);
}

void lc_metadata_print(LLVMModuleRef module, LLVMMetadataRef metadata, LcSink text) {
  unwrap(metadata)->print(SinkStream(text).out, unwrap(module));
}
