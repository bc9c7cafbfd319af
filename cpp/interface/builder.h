// Making instructions.

#ifndef LLVM_COMPAT_INTERFACE_BUILDER_H
#define LLVM_COMPAT_INTERFACE_BUILDER_H

#include "base.h"

LC_BEGIN_C

// builder.cpp

typedef struct LcCursor {
  LLVMValueRef function;
  LLVMBasicBlockRef block;
  LLVMValueRef before;      // null at the end of the block
  LLVMMetadataRef location; // may be null
} LcCursor;

enum { LC_CURSOR_OK, LC_CURSOR_ERASED, LC_CURSOR_TERMINATED, LC_CURSOR_AMONG_PHIS };
uint32_t lc_cursor_state(const LcCursor *at);
// Whether the value is a constant, or a live part of the function.
bool lc_value_usable(LLVMValueRef value, LLVMValueRef function);
// Both checks in one call, for one operand and for two.
bool lc_cursor_admits(const LcCursor *at, LLVMValueRef operand);
bool lc_cursor_admits_both(const LcCursor *at, LLVMValueRef first, LLVMValueRef second);
// Whether the block is in the function, and not its entry.
bool lc_block_is_target(LLVMBasicBlockRef block, LLVMValueRef function);
// From this number on, the entries of a phi or the cases of a switch are too many to search.
enum { LC_MANY_ENTRIES = 32 };
// Adds an entry of the phi's type if all is well, its entries are few, and the block has none yet.
bool lc_phi_try_add(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);

enum {
  LC_BINARY_ADD,
  LC_BINARY_SUB,
  LC_BINARY_MUL,
  LC_BINARY_UDIV,
  LC_BINARY_SDIV,
  LC_BINARY_UREM,
  LC_BINARY_SREM,
  LC_BINARY_SHL,
  LC_BINARY_LSHR,
  LC_BINARY_ASHR,
  LC_BINARY_AND,
  LC_BINARY_OR,
  LC_BINARY_XOR,
  LC_BINARY_FADD,
  LC_BINARY_FSUB,
  LC_BINARY_FMUL,
  LC_BINARY_FDIV,
  LC_BINARY_FREM
};
enum {
  LC_CAST_TRUNC,
  LC_CAST_ZEXT,
  LC_CAST_SEXT,
  LC_CAST_FP_TRUNC,
  LC_CAST_FP_EXT,
  LC_CAST_FP_TO_UI,
  LC_CAST_FP_TO_SI,
  LC_CAST_UI_TO_FP,
  LC_CAST_SI_TO_FP,
  LC_CAST_PTR_TO_INT,
  LC_CAST_INT_TO_PTR,
  LC_CAST_BITCAST,
  LC_CAST_ADDRESS_SPACE
};
bool lc_cast_is_valid(uint32_t cast, LLVMValueRef value, LLVMTypeRef to);
// Only for the casts that every host has as constant expressions: the last four.
LLVMValueRef lc_constant_cast(uint32_t cast, LLVMValueRef value, LLVMTypeRef to);

// Predicates, orderings and atomic operations take the values that the C API pins, and
// alignments are in bytes.
LLVMValueRef lc_build_binary(const LcCursor *at, uint32_t op, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef lc_build_fneg(const LcCursor *at, LLVMValueRef value);
LLVMValueRef lc_build_freeze(const LcCursor *at, LLVMValueRef value);
LLVMValueRef lc_build_compare(const LcCursor *at, uint32_t predicate, LLVMValueRef a,
                              LLVMValueRef b);
LLVMValueRef lc_build_cast(const LcCursor *at, uint32_t cast, LLVMValueRef value, LLVMTypeRef to);
LLVMValueRef lc_build_select(const LcCursor *at, LLVMValueRef condition, LLVMValueRef a,
                             LLVMValueRef b);
LLVMValueRef lc_build_phi(const LcCursor *at, LLVMTypeRef type);
LLVMValueRef lc_build_alloca(const LcCursor *at, LLVMTypeRef type, LLVMValueRef count,
                             uint32_t space);
LLVMValueRef lc_build_load(const LcCursor *at, LLVMTypeRef type, LLVMValueRef pointer,
                           uint32_t align);
LLVMValueRef lc_build_store(const LcCursor *at, LLVMValueRef value, LLVMValueRef pointer,
                            uint32_t align);
LLVMValueRef lc_build_gep(const LcCursor *at, LLVMTypeRef type, LLVMValueRef pointer,
                          LcOperands indices, bool in_bounds);
LLVMValueRef lc_build_atomic_rmw(const LcCursor *at, uint32_t op, LLVMValueRef pointer,
                                 LLVMValueRef value, uint32_t align, uint32_t ordering);
LLVMValueRef lc_build_cmpxchg(const LcCursor *at, LLVMValueRef pointer, LLVMValueRef expected,
                              LLVMValueRef replacement, uint32_t align, uint32_t success,
                              uint32_t failure);
LLVMValueRef lc_build_fence(const LcCursor *at, uint32_t ordering);
LLVMValueRef lc_build_extract_value(const LcCursor *at, LLVMValueRef aggregate, uint32_t index);
LLVMValueRef lc_build_insert_value(const LcCursor *at, LLVMValueRef aggregate, LLVMValueRef value,
                                   uint32_t index);
LLVMValueRef lc_build_extract_element(const LcCursor *at, LLVMValueRef vector, LLVMValueRef index);
LLVMValueRef lc_build_insert_element(const LcCursor *at, LLVMValueRef vector, LLVMValueRef value,
                                     LLVMValueRef index);
LLVMValueRef lc_build_shuffle(const LcCursor *at, LLVMValueRef a, LLVMValueRef b,
                              const int32_t *mask, size_t len);
LLVMValueRef lc_build_va_arg(const LcCursor *at, LLVMValueRef list, LLVMTypeRef type);
// An `invoke` if `normal` is not null. A direct call takes its callee's convention.
LLVMValueRef lc_build_call(const LcCursor *at, LLVMTypeRef type, LLVMValueRef callee,
                           LcOperands args, LLVMBasicBlockRef normal, LLVMBasicBlockRef unwind);
LLVMValueRef lc_build_landing_pad(const LcCursor *at, LLVMTypeRef type, bool cleanup,
                                  LcOperands clauses);
LLVMValueRef lc_build_resume(const LcCursor *at, LLVMValueRef exception);
// `parent` is a pad or `none`. Without `unwind`, an exception goes on to the caller.
LLVMValueRef lc_build_catch_switch(const LcCursor *at, LLVMValueRef parent,
                                   const LLVMBasicBlockRef *handlers, size_t len,
                                   LLVMBasicBlockRef unwind);
// A `catchpad` if `parent` is a `catchswitch`, and otherwise a `cleanuppad`.
LLVMValueRef lc_build_funclet_pad(const LcCursor *at, LLVMValueRef parent, LcOperands args);
// A `catchret` or a `cleanupret`, as the pad needs. Only the latter can do without `to`.
LLVMValueRef lc_build_funclet_ret(const LcCursor *at, LLVMValueRef pad, LLVMBasicBlockRef to);
LLVMValueRef lc_build_ret(const LcCursor *at, LLVMValueRef value_or_null);
LLVMValueRef lc_build_br(const LcCursor *at, LLVMBasicBlockRef to);
LLVMValueRef lc_build_cond_br(const LcCursor *at, LLVMValueRef condition, LLVMBasicBlockRef yes,
                              LLVMBasicBlockRef no);
LLVMValueRef lc_build_switch(const LcCursor *at, LLVMValueRef value, LLVMBasicBlockRef otherwise);
LLVMValueRef lc_build_indirect_br(const LcCursor *at, LLVMValueRef address);
LLVMValueRef lc_build_unreachable(const LcCursor *at);

LC_END_C

#endif
