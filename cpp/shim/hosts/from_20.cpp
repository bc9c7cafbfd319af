// What LLVM 20 took away or changed.

#include "../shim.h"

// This is what the host reads `x86_mmx` as.
EXPORT Type *SHIM(LLVMX86MMXTypeInContext)(LLVMContext *context) {
  return FixedVectorType::get(Type::getInt64Ty(*context), 1);
}

EXPORT Type *SHIM(LLVMX86MMXType)() {
  return lc_shim_LLVMX86MMXTypeInContext(unwrap(LLVMGetGlobalContext()));
}

EXPORT Metadata *SHIM(LLVMDIBuilderCreateObjectPointerType)(DIBuilder *builder, DIType *type) {
  return builder->createObjectPointerType(type, true);
}
