// Callees that are not functions of the user: intrinsics and inline assembly.

#include "bridge.h"

uint32_t lc_intrinsic_id(LcStr name) {
  if (view(name).substr(0, 5) != "llvm.")
    return Intrinsic::not_intrinsic;
  Intrinsic::ID id = compat::lookupIntrinsic(view(name));
  return id && Intrinsic::getBaseName(id) == view(name) ? id : Intrinsic::ID();
}

void lc_intrinsic_name(LLVMValueRef function, LcSink text) {
  if (Intrinsic::ID id = unwrap<Function>(function)->getIntrinsicID())
    put(text, Intrinsic::getBaseName(id));
}

bool lc_intrinsic_accepts(uint32_t id, LLVMTypeRef type) {
  SmallVector<Type *, 4> overloads;
  return compat::matchOverloads(id, unwrap<FunctionType>(type), overloads);
}

bool lc_intrinsic_needs_constant(uint32_t id, LLVMTypeRef type, uint32_t index) {
  auto *signature = unwrap<FunctionType>(type);
  return compat::isImmediateParam(signature->getContext(), id, signature, index);
}

LLVMValueRef lc_intrinsic_declare(LLVMModuleRef module, uint32_t id, LLVMTypeRef type) {
  SmallVector<Type *, 4> overloads;
  compat::matchOverloads(id, unwrap<FunctionType>(type), overloads);
  return wrap(compat::declareIntrinsic(unwrap(module), id, overloads));
}

LLVMValueRef lc_inline_asm(LLVMTypeRef type, LcStr text, LcStr constraints, uint32_t flags,
                           LcSink indirect, uint32_t *operands) {
  auto *signature = unwrap<FunctionType>(type);
  if (!compat::constraintsFit(signature, view(constraints)))
    return nullptr;
  *operands = 0;
  for (const auto &constraint : InlineAsm::ParseConstraints(view(constraints))) {
    if (constraint.Type == InlineAsm::isClobber)
      continue;
    if (constraint.Type != InlineAsm::isInput && constraint.Type != InlineAsm::isOutput)
      return nullptr; // Labels need `callbr`.
    ++*operands;
    char isIndirect = constraint.isIndirect;
    if (constraint.hasArg())
      put(indirect, StringRef(&isIndirect, 1));
  }
  auto syntax = flags & LC_ASM_INTEL ? InlineAsm::AD_Intel : InlineAsm::AD_ATT;
  return wrap(InlineAsm::get(signature, view(text), view(constraints), flags & LC_ASM_SIDE_EFFECTS,
                             flags & LC_ASM_ALIGN_STACK, syntax, flags & LC_ASM_UNWIND));
}
