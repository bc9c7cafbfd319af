// Types, values and constants.

#ifndef LLVM_COMPAT_INTERFACE_VALUES_H
#define LLVM_COMPAT_INTERFACE_VALUES_H

#include "base.h"

LC_BEGIN_C

// values.cpp

enum {
  LC_TYPE_VOID,
  LC_TYPE_INT,
  LC_TYPE_HALF,
  LC_TYPE_BFLOAT,
  LC_TYPE_FLOAT,
  LC_TYPE_DOUBLE,
  LC_TYPE_X86_FP80,
  LC_TYPE_FP128,
  LC_TYPE_PPC_FP128,
  LC_TYPE_POINTER,
  LC_TYPE_ARRAY,
  LC_TYPE_VECTOR,
  LC_TYPE_SCALABLE_VECTOR,
  LC_TYPE_STRUCT,
  LC_TYPE_FUNCTION,
  LC_TYPE_OTHER
};
uint32_t lc_type_class(LLVMTypeRef type);
LLVMTypeRef lc_array_type(LLVMTypeRef element, uint64_t len);
uint64_t lc_array_len(LLVMTypeRef array);

enum {
  LC_VALUE_ARGUMENT,
  LC_VALUE_INSTRUCTION,
  LC_VALUE_PHI,
  LC_VALUE_DEBUG_CALL,
  LC_VALUE_FUNCTION,
  LC_VALUE_VARIABLE,
  LC_VALUE_ALIAS,
  LC_VALUE_IFUNC,
  LC_VALUE_CONSTANT,
  LC_VALUE_INLINE_ASM,
  LC_VALUE_BLOCK,
  LC_VALUE_METADATA
};
uint32_t lc_value_class(LLVMValueRef value);
// The function of an argument or of an instruction that was not erased; otherwise null.
LLVMValueRef lc_value_function(LLVMValueRef value);
// Names an argument, a block, or an instruction with a result; ignores any other value.
void lc_value_hint_name(LLVMValueRef value, LcStr name);

// An integer or a float's encoding, as 128 bits. False if it needs more, and for any other value.
bool lc_constant_bits(LLVMValueRef value, bool is_signed, uint64_t *low, uint64_t *high);
bool lc_constant_double(LLVMValueRef value, double *result);
LLVMValueRef lc_constant_from_words(LLVMTypeRef type, const uint64_t *words, size_t len);
LLVMValueRef lc_constant_bytes(LLVMContextRef context, LcStr bytes);
LLVMValueRef lc_constant_aggregate(LLVMTypeRef type, LcOperands elements);
// Null where the constant is an expression that cannot be taken apart.
LLVMValueRef lc_constant_element(LLVMValueRef aggregate, uint32_t index);
LLVMValueRef lc_constant_gep(LLVMTypeRef type, LLVMValueRef pointer, LcOperands indices,
                             bool in_bounds);
// The pointer under any constant bitcasts.
LLVMValueRef lc_constant_uncast(LLVMValueRef value);

// constant_parts.cpp

// Writes the words of an integer or of a float's encoding. False for any other value.
bool lc_constant_words(LLVMValueRef value, LcSink words);
// What every lane of a constant vector is, or null.
LLVMValueRef lc_constant_splat(LLVMValueRef vector);
enum {
  LC_CONSTANT_DATA, // an array of plain numbers, which LLVM keeps as bytes
  LC_CONSTANT_GEP,
  LC_CONSTANT_PTR_TO_INT,
  LC_CONSTANT_INT_TO_PTR,
  LC_CONSTANT_BITCAST,
  LC_CONSTANT_ADDRESS_SPACE,
  LC_CONSTANT_OTHER
};
// Only a GEP fills in the last two.
uint32_t lc_constant_form(LLVMValueRef value, LLVMTypeRef *stepped, bool *in_bounds);
// The same data in the context of `element`.
LLVMValueRef lc_constant_copy_data(LLVMValueRef data, LLVMTypeRef element);
// The pointer under the casts and, if the module has a data layout, the GEPs of a constant pointer.
LLVMValueRef lc_constant_base(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset);
// A float, or null if the text is none.
LLVMValueRef lc_constant_from_text(LLVMTypeRef type, LcStr text);

// fold.cpp. The operands are single numbers that fit the operation, and none is a `ppc_fp128`.
// Null means that there is no result.

LLVMValueRef lc_fold_binary(uint32_t op, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef lc_fold_fneg(LLVMValueRef value);
bool lc_fold_compare(uint32_t predicate, LLVMValueRef a, LLVMValueRef b);
// Between numbers, and not a bitcast. `LC_CAST_ZEXT` also truncates.
LLVMValueRef lc_fold_cast(uint32_t cast, LLVMValueRef value, LLVMTypeRef to);
// The name lacks `llvm.` and the suffixes, and there is at least one argument.
LLVMValueRef lc_fold_intrinsic(LcStr name, LcOperands args);

LC_END_C

#endif
