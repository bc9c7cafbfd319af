// Target machines and code generation. LLVM ends the process on options that a target lacks, so
// they are checked first.

#include "contain.h"
#include "mending.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/TargetSelect.h"

static TargetMachine &machineOf(LLVMTargetMachineRef raw) {
  return *reinterpret_cast<TargetMachine *>(raw);
}

void lc_targets_initialize(void) {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
}

void lc_process_triple(LcSink text) { put(text, sys::getProcessTriple()); }

void lc_triple_normalize(LcStr triple, LcSink text) { put(text, Triple::normalize(view(triple))); }

void lc_triple_architecture(LcStr triple, LcSink text) {
  put(text, compat::architectureOf(Triple(view(triple))));
}

bool lc_triples_agree(LcStr first, LcStr second) {
  Triple a(Triple::normalize(view(first))), b(Triple::normalize(view(second)));
  bool bothArm = (a.isARM() || a.isThumb()) && (b.isARM() || b.isThumb());
  bool sameSystem = a.getOS() == b.getOS() || (a.isMacOSX() && b.isMacOSX()) ||
                    a.getOS() == Triple::UnknownOS || b.getOS() == Triple::UnknownOS;
  return !first.len || !second.len || ((a.getArch() == b.getArch() || bothArm) && sameSystem);
}

static bool checkProcessor(const Target &target, const Triple &triple, StringRef cpu,
                           StringRef features, LcSink error) {
  std::unique_ptr<MCSubtargetInfo> base(compat::createSubtarget(target, triple, "", ""));
  if (!cpu.empty() && !base->isCPUStringValid(cpu))
    return report(error, "`" + cpu + "` is not a CPU of " + triple.str());
  SmallVector<StringRef, 16> list;
  features.split(list, ',', -1, /*KeepEmpty=*/false);
  for (StringRef feature : list) {
    if (feature[0] != '+' && feature[0] != '-')
      return report(error, "the feature `" + feature + "` must start with + or -");
    if (!isFeature(*base, feature.substr(1)))
      return report(error, "`" + feature.substr(1) + "` is not a feature of " + triple.str());
  }
  bool widthMatters = triple.getArch() == Triple::x86_64 || triple.isRISCV();
  if (widthMatters && ((!cpu.empty() && cpu != "generic") || features.contains("64bit"))) {
    std::unique_ptr<MCSubtargetInfo> chosen(compat::createSubtarget(target, triple, cpu, features));
    if (chosen->checkFeatures("+64bit") != triple.isArch64Bit())
      return report(error, "the CPU `" + cpu + "` has another word size than " + triple.str());
  }
  return true;
}

static bool hasCodeModel(const Triple &triple, uint32_t model) {
  switch (model) {
  case LC_CODE_MODEL_TINY: return triple.isAArch64() && triple.isOSBinFormatELF();
  case LC_CODE_MODEL_KERNEL: return triple.getArch() == Triple::x86_64;
  case LC_CODE_MODEL_MEDIUM: return triple.isX86() || triple.isRISCV() || triple.isPPC64();
  case LC_CODE_MODEL_LARGE: return triple.isX86() || triple.isAArch64() || triple.isPPC64();
  default: return true;
  }
}

// The object writers exist only for the pairs that real systems use.
static bool hasObjectFormat(const Triple &triple) {
  bool onDesktops = triple.isX86() || triple.isAArch64() || triple.isARM() || triple.isThumb();
  switch (triple.getObjectFormat()) {
  case Triple::COFF: return onDesktops && triple.isOSWindows();
  case Triple::MachO: return onDesktops;
  case Triple::XCOFF: return triple.isPPC();
  case Triple::GOFF: return triple.getArch() == Triple::systemz;
  case Triple::Wasm: return triple.isWasm();
  default: return !triple.isWasm();
  }
}

static bool hasAbi(const Triple &triple, StringRef abi) {
  auto among = [&](std::initializer_list<StringRef> names) { return is_contained(names, abi); };
  if (triple.isRISCV())
    return triple.isArch64Bit() ? among({"lp64", "lp64f", "lp64d"})
                                : among({"ilp32", "ilp32f", "ilp32d", "ilp32e"});
  if (triple.isMIPS())
    return triple.isArch64Bit() ? among({"n32", "n64"}) : among({"o32"});
  if (triple.isARM() || triple.isThumb())
    return among({"aapcs", "aapcs-linux", "aapcs16", "apcs-gnu"});
  return triple.isPPC64() && among({"elfv1", "elfv2"});
}

LLVMTargetMachineRef lc_target_create(const LcTargetOptions *wanted, LcSink error) {
  auto refuse = [&](const Twine &message) { return report(error, message), nullptr; };
  Triple triple(Triple::normalize(view(wanted->triple)));
  std::string unused;
  const Target *target = TargetRegistry::lookupTarget("", triple, unused);
  if (!target || !target->hasTargetMachine() || !hasObjectFormat(triple))
    return refuse("this LLVM has no back end for the triple `" + view(wanted->triple) + "`");
  bool trusted = wanted->detected && triple.getArch() == Triple(sys::getProcessTriple()).getArch();
  if (!trusted &&
      !checkProcessor(*target, triple, view(wanted->cpu), view(wanted->features), error))
    return nullptr;
  if (!hasCodeModel(triple, wanted->code_model))
    return refuse(triple.str() + " does not have that code model");
  if (wanted->abi.len && !hasAbi(triple, view(wanted->abi)))
    return refuse("`" + view(wanted->abi) + "` is not an ABI of " + triple.str());
  if (triple.isRISCV() && wanted->abi.len) {
    // The last letter names the registers that the ABI needs, or with `e` does without.
    std::unique_ptr<MCSubtargetInfo> info(
        compat::createSubtarget(*target, triple, view(wanted->cpu), view(wanted->features)));
    char last = view(wanted->abi).back();
    bool hasDoubles = info->checkFeatures("+d");
    if (last == 'e' && hasDoubles)
      return refuse("the ABI `ilp32e` cannot have the feature `+d`");
    if ((last == 'd' && !hasDoubles) || (last == 'f' && !info->checkFeatures("+f")))
      return refuse("the ABI `" + view(wanted->abi) + "` needs the feature `+" + Twine(last) + "`");
  }

  TargetOptions options;
  options.UseInitArray = true;
  options.FunctionSections = options.DataSections = wanted->function_sections;
  options.MCOptions.ABIName = view(wanted->abi).str();
  options.MCOptions.AsmVerbose = wanted->verbose_assembly;
  if (wanted->for_jit)
    compat::emulateThreadLocals(options);
  // In the order of `LC_RELOCATION_*` and `LC_CODE_MODEL_*`.
  const compat::Maybe<Reloc::Model> relocations[] = {
      {}, Reloc::Static, Reloc::PIC_, Reloc::DynamicNoPIC};
  const compat::Maybe<CodeModel::Model> models[] = {
      {}, CodeModel::Tiny, CodeModel::Small, CodeModel::Kernel, CodeModel::Medium,
      CodeModel::Large};
  TargetMachine *machine = nullptr;
  contain(error, [&] {
    machine = target->createTargetMachine(
        compat::machineTriple(triple), view(wanted->cpu), view(wanted->features), options,
        relocations[wanted->relocation], models[wanted->code_model],
        compat::CodegenLevel(wanted->opt_level), wanted->for_jit);
  });
  return reinterpret_cast<LLVMTargetMachineRef>(machine);
}

bool lc_target_accepts(LLVMTargetMachineRef raw, LLVMModuleRef module, LcSink error) {
  const TargetMachine &machine = machineOf(raw);
  const StringRef collectors[] = {"coreclr", "erlang", "ocaml", "shadow-stack",
                                  "statepoint-example"};
  StringRef accepted;
  for (const Function &function : *unwrap(module)) {
    StringRef cpu = function.getFnAttribute("target-cpu").getValueAsString();
    if (function.hasGC() && !is_contained(collectors, function.getGC()))
      return report(error, "`" + function.getName() + "` names a collector that LLVM lacks");
    StringRef features = function.getFnAttribute("target-features").getValueAsString();
    if (features.contains("-64bit") && machine.getTargetTriple().isArch64Bit())
      return report(error, "`" + function.getName() + "` turns off the feature `64bit`");
    if (cpu.empty() || cpu == accepted || function.isDeclaration())
      continue;
    if (!checkProcessor(machine.getTarget(), machine.getTargetTriple(), cpu, "", error))
      return report(error, " (the `target-cpu` of `" + function.getName() + "`)");
    accepted = cpu;
  }
  return true;
}

// GlobalISel, which AArch64 uses at `O0`, may never finish splitting lanes wider than 128 bits.
static bool defeatsGlobalISel(const TargetMachine &machine, const Module &module) {
  auto hasWideLanes = [](const Instruction &instruction) {
    return instruction.getType()->isVectorTy() &&
           instruction.getType()->getScalarSizeInBits() > 128;
  };
  return machine.Options.EnableGlobalISel && any_of(module, [&](const Function &function) {
           return any_of(instructions(function), hasWideLanes);
         });
}

// A machine caches a subtarget for each CPU, with the settings of the first module that used it.
// Its object writer remembers the retained symbols by their addresses, and numbers sections on from
// one module to the next. The other back ends keep more still: WebAssembly's adds up features.
bool lc_target_is_reusable(LLVMTargetMachineRef raw, LLVMModuleRef rawModule) {
  const TargetMachine &machine = machineOf(raw);
  const Triple &triple = machine.getTargetTriple();
  const Module &module = *unwrap(rawModule);
  if ((!triple.isX86() && !triple.isAArch64()) || defeatsGlobalISel(machine, module))
    return false;
  if (triple.isOSBinFormatCOFF() &&
      (machine.getFunctionSections() || !module.getComdatSymbolTable().empty()))
    return false;
  auto choosesSection = [](const GlobalObject &object) {
    return object.hasSection() || object.hasMetadata(LLVMContext::MD_associated);
  };
  return !module.getNamedValue("llvm.used") && !module.getModuleFlag("override-stack-alignment") &&
         none_of(module.global_objects(), choosesSection);
}

uint32_t lc_target_emit(LLVMTargetMachineRef machine, LLVMModuleRef module, bool assembly,
                        bool *possible, LcSink bytes, LcSink error) {
  if (defeatsGlobalISel(machineOf(machine), *unwrap(module)))
    machineOf(machine).setGlobalISel(false);
  mendForCodeGeneration(machineOf(machine), *unwrap(module));
  SinkStream stream(bytes);
  return contain(error, [&] {
    legacy::PassManager passes;
    auto kind = assembly ? compat::assemblyFile : compat::objectFile;
    *possible = !machineOf(machine).addPassesToEmitFile(passes, stream.out, nullptr, kind);
    if (*possible)
      passes.run(*unwrap(module));
  });
}
