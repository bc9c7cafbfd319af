// Intrinsics and inline assembly.

#ifndef LLVM_COMPAT_INTERFACE_INTRINSICS_H
#define LLVM_COMPAT_INTERFACE_INTRINSICS_H

#include "base.h"

LC_BEGIN_C

// intrinsics.cpp

// 0 if the host has no intrinsic of that name, which is given without its type suffixes.
uint32_t lc_intrinsic_id(LcStr name);
// Writes the name without suffixes, if the function is an intrinsic.
void lc_intrinsic_name(LLVMValueRef function, LcSink text);
// A variadic intrinsic accepts only a variadic type with its fixed parameters.
bool lc_intrinsic_accepts(uint32_t id, LLVMTypeRef type);
bool lc_intrinsic_needs_constant(uint32_t id, LLVMTypeRef type, uint32_t index);
LLVMValueRef lc_intrinsic_declare(LLVMModuleRef module, uint32_t id, LLVMTypeRef type);

enum { LC_ASM_SIDE_EFFECTS = 1, LC_ASM_ALIGN_STACK = 2, LC_ASM_INTEL = 4, LC_ASM_UNWIND = 8 };
// Null if the constraints do not fit the type. Writes one byte to `indirect` for each parameter:
// whether the assembly accesses memory through it. `operands` is how many the text may name.
LLVMValueRef lc_inline_asm(LLVMTypeRef type, LcStr text, LcStr constraints, uint32_t flags,
                           LcSink indirect, uint32_t *operands);

LC_END_C

#endif
