// Reading and editing instructions.

#ifndef LLVM_COMPAT_INTERFACE_INSTRUCTIONS_H
#define LLVM_COMPAT_INTERFACE_INSTRUCTIONS_H

#include "builder.h"

LC_BEGIN_C

// instructions.cpp

LcStr lc_instruction_opcode(LLVMValueRef instruction);
// The type that an `alloca`, a GEP or a call states; otherwise null.
LLVMTypeRef lc_instruction_stated_type(LLVMValueRef instruction);
// Whether an operand is bound to stay the constant or the intrinsic that it is.
bool lc_operand_is_fixed(LLVMValueRef instruction, uint32_t index);

enum {
  LC_FLAG_NO_SIGNED_WRAP,
  LC_FLAG_NO_UNSIGNED_WRAP,
  LC_FLAG_EXACT,
  LC_FLAG_IN_BOUNDS,
  LC_FLAG_VOLATILE,
  LC_FLAG_WEAK,
  LC_FLAG_FAST_MATH, // bits as in the C API
  LC_FLAG_ALIGN,
  LC_FLAG_ORDERING,
  LC_FLAG_TAIL,      // as in the C API
  LC_FLAG_PREDICATE, // can only be read
  LC_FLAG_ATOMIC_OP, // likewise
  // A host that lacks one of these takes it, and reads it as 0.
  LC_FLAG_NON_NEGATIVE,
  LC_FLAG_DISJOINT,
  LC_FLAG_SAME_SIGN
};
// Both are false where the instruction has no such flag on every host.
bool lc_flag_get(LLVMValueRef instruction, uint32_t flag, uint64_t *value);
bool lc_flag_set(LLVMValueRef instruction, uint32_t flag, uint64_t value);
// Takes off all flags under which the instruction gives poison, and the fast-math ones.
void lc_flags_clear(LLVMValueRef instruction);
// For an instruction that has an ordering, and can have this one.
void lc_set_ordering(LLVMValueRef instruction, uint32_t ordering);
bool lc_set_sync_scope(LLVMValueRef instruction, LcStr scope);

void lc_phi_add(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block);
// The later entries move up, or else the last one takes the place.
void lc_phi_remove(LLVMValueRef phi, uint32_t slot, bool keeps_order);
void lc_phi_set_block(LLVMValueRef phi, uint32_t slot, LLVMBasicBlockRef block);
// The block of the entry that holds this operand of a phi.
LLVMBasicBlockRef lc_phi_block_of(LLVMUseRef operand);
LLVMValueRef lc_switch_case_value(LLVMValueRef instruction, uint32_t index);
bool lc_switch_has_case(LLVMValueRef instruction, LLVMValueRef value);
// Puts a new block on the normal edge of an `invoke`. Phis stay as they are.
LLVMBasicBlockRef lc_invoke_split_edge(LLVMValueRef invoke);
void lc_call_set_callee(LLVMValueRef call, LLVMTypeRef type, LLVMValueRef callee);
bool lc_block_has_address(LLVMBasicBlockRef block);
LLVMBasicBlockRef lc_block_create(LLVMValueRef function);
// Unlinks an instruction or a block and drops its operands, but keeps its memory.
void lc_value_unlink(LLVMValueRef value);
void lc_value_free_unlinked(LLVMValueRef value);

// editing.cpp

// Within its function. The place is not the instruction itself.
void lc_instruction_move(LLVMValueRef instruction, const LcCursor *to, bool ahead_of_records);
// Puts a copy at the end of a block.
LLVMValueRef lc_instruction_copy(LLVMValueRef instruction, LLVMBasicBlockRef block);
// Moves an instruction and all after it to an empty block, and branches there. Phis stay as they are.
void lc_block_split(LLVMValueRef first, LLVMBasicBlockRef rest);
// Its operands are those of the call from `start` to before `end`.
typedef struct LcBundle {
  LcStr tag;
  uint32_t start;
  uint32_t end;
} LcBundle;
// False past the last.
bool lc_call_bundle(LLVMValueRef call, uint32_t index, LcBundle *bundle);
// Each puts a new call before the old one, and gives it that one's name and uses.
LLVMValueRef lc_call_with_bundle(LLVMValueRef call, LcStr tag, LcOperands operands);
LLVMValueRef lc_call_without_bundles(LLVMValueRef call, LcStr tag);

// funclets.cpp

// A call or a return of a valid function that belongs to no funclet which reaches it, or null.
LLVMValueRef lc_function_stray_from_funclet(LLVMValueRef function);

LC_END_C

#endif
