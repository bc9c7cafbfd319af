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

void markKernels(Module &module) {
  if (guest() < host)
    upgradeKernelAnnotations(module);
  else if (guest() >= 21 && host < 21)
    for (Function &function : module)
      if (function.getCallingConv() == CallingConv::PTX_Kernel)
        annotateKernelBounds(function);
}

} // namespace

EXPORT LLVMBool SHIM(LLVMTargetMachineEmitToFile, 20, 21)(LLVMTargetMachineRef machine,
                                                          Module *module, const char *path,
                                                          LLVMCodeGenFileType type, char **error) {
  markKernels(*module);
  return ORIGINAL(LLVMTargetMachineEmitToFile)(machine, wrap(module), path, type, error);
}

EXPORT LLVMBool SHIM(LLVMTargetMachineEmitToMemoryBuffer, 20, 21)(LLVMTargetMachineRef machine,
                                                                  Module *module,
                                                                  LLVMCodeGenFileType type,
                                                                  char **error,
                                                                  LLVMMemoryBufferRef *out) {
  markKernels(*module);
  return ORIGINAL(LLVMTargetMachineEmitToMemoryBuffer)(machine, wrap(module), type, error, out);
}
