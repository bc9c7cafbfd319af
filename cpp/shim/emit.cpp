// Marks on functions that a host only understands in IR that it reads. They are brought to its
// form before passes and code generation.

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
  if (function.getFnAttribute("llvm-compat.denormal_fpenv").getValueAsString().getAsInteger(10, bits))
    return;
  for (const char *key : {"denormal-fp-math", "denormal-fp-math-f32"}) {
    function.addFnAttr(key, modes[bits & 3] + std::string(",") + modes[bits >> 2 & 3]);
    bits >>= 4;
  }
}

void markDenormals(Module &module) {
  for (Function &function : module)
    if (guest() < 23)
      function.setAttributes(compat::withHostsDenormals(module.getContext(), function.getAttributes()));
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

void markFunctions(Module &module) {
  markCoroutines(module);
  markDenormals(module);
  markKernels(module);
}

} // namespace

EXPORT LLVMBool SHIM(LLVMTargetMachineEmitToFile, 20, 21, 23)(
    LLVMTargetMachineRef machine, Module *module, const char *path, LLVMCodeGenFileType type,
    char **error) {
  markFunctions(*module);
  return ORIGINAL(LLVMTargetMachineEmitToFile)(machine, wrap(module), path, type, error);
}

EXPORT LLVMBool SHIM(LLVMTargetMachineEmitToMemoryBuffer, 20, 21, 23)(
    LLVMTargetMachineRef machine, Module *module, LLVMCodeGenFileType type, char **error,
    LLVMMemoryBufferRef *out) {
  markFunctions(*module);
  return ORIGINAL(LLVMTargetMachineEmitToMemoryBuffer)(machine, wrap(module), type, error, out);
}
