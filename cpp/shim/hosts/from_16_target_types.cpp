// The parts of a target extension type. LLVM 16 has such types, and 19 has these functions.

#include "../shim.h"

EXPORT const char *SHIM(LLVMGetTargetExtTypeName, >=19)(TargetExtType *type) {
  return type->getName().data();
}

EXPORT unsigned SHIM(LLVMGetTargetExtTypeNumIntParams, >=19)(TargetExtType *type) {
  return type->getNumIntParameters();
}

EXPORT unsigned SHIM(LLVMGetTargetExtTypeIntParam, >=19)(TargetExtType *type, unsigned index) {
  return type->getIntParameter(index);
}

EXPORT unsigned SHIM(LLVMGetTargetExtTypeNumTypeParams, >=19)(TargetExtType *type) {
  return type->getNumTypeParameters();
}

EXPORT Type *SHIM(LLVMGetTargetExtTypeTypeParam, >=19)(TargetExtType *type, unsigned index) {
  return type->getTypeParameter(index);
}
