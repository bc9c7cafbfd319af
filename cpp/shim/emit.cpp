// What a module needs before passes and code generation: the marks on its functions in the host's
// form, and the layout that it states.

#include "shim.h"

#include "llvm-c/TargetMachine.h"

namespace {

void markCoroutines(Module &module) {
  if (guest() >= 15)
    return;
  for (Function &function : module)
    if (function.hasFnAttribute("coroutine.presplit")) {
      function.removeFnAttr("coroutine.presplit");
      function.setPresplitCoroutine();
    }
}

// From 21, the bounds of an NVPTX kernel are attributes, with a value for each dimension.
void annotateKernelBounds(Function &function) {
  constexpr struct {
    const char *attribute, *annotation, *dimensions;
  } bounds[] = {{"nvvm.maxntid", "maxntid", "xyz"},
                {"nvvm.reqntid", "reqntid", "xyz"},
                {"nvvm.cluster_dim", "cluster_dim_", "xyz"},
                {"nvvm.minctasm", "minctasm", ""},
                {"nvvm.maxnreg", "maxnreg", ""},
                {"nvvm.maxclusterrank", "maxclusterrank", ""}};
  LLVMContext &context = function.getContext();
  for (auto [attribute, annotation, dimensions] : bounds) {
    SmallVector<StringRef, 3> values;
    function.getFnAttribute(attribute).getValueAsString().split(values, ',', -1, false);
    for (size_t index = 0; index < values.size(); ++index) {
      unsigned number = 0;
      values[index].trim().getAsInteger(10, number);
      Metadata *fields[] = {
          ValueAsMetadata::get(&function),
          MDString::get(context, (annotation + StringRef(dimensions).substr(index, 1)).str()),
          ValueAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), number))};
      function.getParent()
          ->getOrInsertNamedMetadata("nvvm.annotations")
          ->addOperand(MDNode::get(context, fields));
    }
    function.removeFnAttr(attribute);
  }
}

// From 23 one attribute has the modes for subnormal numbers: two bits each for results and for
// operands, and then the same for `float`.
void spellDenormalModes(Function &function) {
  constexpr const char *modes[] = {"ieee", "preserve-sign", "positive-zero", "dynamic"};
  unsigned bits;
  if (function.getFnAttribute("llvm-compat.denormal_fpenv")
          .getValueAsString()
          .getAsInteger(10, bits))
    return;
  for (const char *key : {"denormal-fp-math", "denormal-fp-math-f32"}) {
    function.addFnAttr(key, modes[bits & 3] + std::string(",") + modes[bits >> 2 & 3]);
    bits >>= 4;
  }
}

void markDenormals(Module &module) {
  for (Function &function : module)
    if (guest() < 23)
      function.setAttributes(
          compat::withHostsDenormals(module.getContext(), function.getAttributes()));
    else if (host < 23)
      spellDenormalModes(function);
}

void markKernels(Module &module) {
  if (guest() < host)
    upgradeKernelAnnotations(module);
  else if (guest() >= 21 && host < 21)
    for (Function &function : module)
      if (function.getCallingConv() == CallingConv::PTX_Kernel)
        annotateKernelBounds(function);
}

// Before 19, flags of the module protect the branches of its functions on Arm, and an attribute
// says "true" or "false". From 19 only attributes do, by being there.
void markBranchProtection(Function &function) {
  auto isSet = [&](StringRef flag) {
    auto *value =
        mdconst::dyn_extract_or_null<ConstantInt>(function.getParent()->getModuleFlag(flag));
    return value && !value->isZero();
  };
  for (const char *key :
       {"branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack"}) {
    Attribute own = function.getFnAttribute(key);
    if (own.isValid() ? guest() >= 19 || own.getValueAsString() != "false"
                      : guest() < 19 && isSet(key))
      function.addFnAttr(key, host < 19 ? "true" : "");
    else if (own.isValid())
      function.removeFnAttr(key);
  }
  if (guest() >= 19 || !isSet("sign-return-address"))
    return;
  if (!function.hasFnAttribute("sign-return-address"))
    function.addFnAttr("sign-return-address",
                       isSet("sign-return-address-all") ? "all" : "non-leaf");
  if (!function.hasFnAttribute("sign-return-address-key"))
    function.addFnAttr("sign-return-address-key",
                       isSet("sign-return-address-with-bkey") ? "b_key" : "a_key");
}

void markFunctions(Module &module) {
  if ((guest() < 19) != (host < 19))
    for (Function &function : module)
      if (!function.isDeclaration())
        markBranchProtection(function);
  markCoroutines(module);
  markDenormals(module);
  markKernels(module);
}

// Emitting gives the module the machine's layout. Several targets align `i128` more from some
// release on, so that would move the fields of a module which states the guest's layout.
class StatedAlignment {
  struct Machine : TargetMachine {
    DataLayout &layout() { return const_cast<DataLayout &>(DL); }
  };
  DataLayout &layout;
  DataLayout own = layout;

public:
  StatedAlignment(LLVMTargetMachineRef machine, Module &module)
      : layout(reinterpret_cast<Machine *>(machine)->layout()) {
    Type *wide = Type::getInt128Ty(module.getContext());
    Align stated = module.getDataLayout().getABITypeAlign(wide);
    if (!module.getDataLayout().isDefault() && stated != own.getABITypeAlign(wide))
      layout = DataLayout(own.getStringRepresentation() + "-i128:" + utostr(stated.value() * 8));
  }
  ~StatedAlignment() { layout = own; }
};

// The call would become an undefined symbol. Only SPIR-V passes such calls on to its reader.
bool callsAbsentIntrinsic(Module &module, char **error) {
  if (hasPrefix(compat::tripleOf(module), "spir"))
    return false;
  for (Function &function : module)
    if (function.isIntrinsic() && !function.getIntrinsicID() && !function.use_empty()) {
      *error = newMessage(function.getName() + " of LLVM " + Twine(guest()) +
                          " is no intrinsic of the host, LLVM " + Twine(host));
      return true;
    }
  return false;
}

} // namespace

EXPORT LLVMBool SHIM(LLVMTargetMachineEmitToFile)(LLVMTargetMachineRef machine, Module *module,
                                                  const char *path, LLVMCodeGenFileType type,
                                                  char **error) {
  markFunctions(*module);
  StatedAlignment alignment(machine, *module);
  return callsAbsentIntrinsic(*module, error) ||
         ORIGINAL(LLVMTargetMachineEmitToFile)(machine, wrap(module), path, type, error);
}

EXPORT LLVMBool SHIM(LLVMTargetMachineEmitToMemoryBuffer)(LLVMTargetMachineRef machine,
                                                          Module *module, LLVMCodeGenFileType type,
                                                          char **error, LLVMMemoryBufferRef *out) {
  markFunctions(*module);
  StatedAlignment alignment(machine, *module);
  return callsAbsentIntrinsic(*module, error) ||
         ORIGINAL(LLVMTargetMachineEmitToMemoryBuffer)(machine, wrap(module), type, error, out);
}
