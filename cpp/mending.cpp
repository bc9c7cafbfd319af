// Small changes to a module just before code generation.

#include "mending.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

// LLVM would ignore these too, but say so only on standard error.
static void dropUnknownFeatures(const TargetMachine &machine, Module &module) {
  const Triple &triple = machine.getTargetTriple();
  std::unique_ptr<MCSubtargetInfo> info;
  StringMap<std::string> knownParts;
  StringSet<> told;
  auto isKnown = [&](StringRef name, bool isCpu) {
    if (!info)
      info.reset(compat::createSubtarget(machine.getTarget(), triple, "", ""));
    if (isCpu ? name == "generic" || info->isCPUStringValid(name) : isFeature(*info, name))
      return true;
    if (told.insert(name).second)
      warn(module.getContext(), "`" + name + "` is not a " + (isCpu ? "CPU" : "feature") + " of " +
                                    triple.str() + ", and is ignored");
    return false;
  };
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    StringRef tuned = function.getFnAttribute("tune-cpu").getValueAsString();
    if (!tuned.empty() && !isKnown(tuned, true))
      function.removeFnAttr("tune-cpu");
    StringRef stated = function.getFnAttribute("target-features").getValueAsString();
    auto [known, isNew] = knownParts.try_emplace(stated);
    if (isNew) {
      SmallVector<StringRef, 16> list;
      stated.split(list, ',', -1, /*KeepEmpty=*/false);
      erase_if(list, [&](StringRef feature) { return !isKnown(feature.ltrim("+-"), false); });
      known->second = join(list, ",");
    }
    if (known->second != stated)
      function.addFnAttr("target-features", known->second);
  }
}

// With AVX but not AVX2, the back end may never finish combining a shuffle with the load of its
// operand if it cannot split that load. A `freeze` keeps them apart, and costs no instruction.
static void freezeVolatileVectors(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      if (!load || load->isSimple() || !load->getType()->isVectorTy())
        continue;
      auto *frozen = new FreezeInst(load);
      frozen->setDebugLoc(load->getDebugLoc());
      compat::insertAheadOfRecords(frozen, load->getParent(), std::next(load->getIterator()));
      load->replaceUsesWithIf(frozen, [&](Use &use) { return use.getUser() != frozen; });
    }
}

// A tag of the call that only passes can have a use for, or else an empty one.
static StringRef findIdleBundle(const CallBase &call) {
  static constexpr StringLiteral lowered[] = {
      "cfguardtarget", "clang.arc.attachedcall", "convergencectrl", "deactivation-symbol", "deopt",
      "funclet",       "kcfi",                   "preallocated",    "ptrauth"};
  bool isStatepoint = call.getIntrinsicID() == Intrinsic::experimental_gc_statepoint;
  for (unsigned i = 0; i < call.getNumOperandBundles(); ++i) {
    StringRef tag = call.getOperandBundleAt(i).getTagName();
    if (!is_contained(lowered, tag) && !(isStatepoint && tag.take_front(3) == "gc-"))
      return tag;
  }
  return {};
}

// Older hosts ignore such a bundle, and newer ones give up on it. None looks at those of a plain
// call of an intrinsic.
static void dropIdleBundles(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<CallBase>(&instruction);
      if (!call || !call->hasOperandBundles() || isa<IntrinsicInst>(call))
        continue;
      for (StringRef tag = findIdleBundle(*call); !tag.empty(); tag = findIdleBundle(*call)) {
        auto *bare = unwrap<CallBase>(lc_call_without_bundles(wrap(call), borrow(tag)));
        call->eraseFromParent();
        call = bare;
      }
    }
}

void mendForCodeGeneration(const TargetMachine &machine, Module &module) {
  dropUnknownFeatures(machine, module);
  dropIdleBundles(module);
  if (compat::x86LoopsOnVolatileVectors && machine.getTargetTriple().isX86())
    freezeVolatileVectors(module);
}
