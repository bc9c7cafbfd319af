// The C interface of the adaptor: what LLVM's C API lacks, changes between releases, or makes
// slow. It is the same for every host, and its codes are our own.
//
// Unless a function says otherwise, the caller has checked its arguments. A function with an
// `error` sink returns false or null on failure, after writing the cause there.

#ifndef LLVM_COMPAT_ADAPTOR_H
#define LLVM_COMPAT_ADAPTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct LLVMOpaqueContext *LLVMContextRef;
typedef struct LLVMOpaqueModule *LLVMModuleRef;
typedef struct LLVMOpaqueType *LLVMTypeRef;
typedef struct LLVMOpaqueValue *LLVMValueRef;
typedef struct LLVMOpaqueUse *LLVMUseRef;
typedef struct LLVMOpaqueBasicBlock *LLVMBasicBlockRef;
typedef struct LLVMOpaqueMetadata *LLVMMetadataRef;
typedef struct LLVMOpaqueTargetMachine *LLVMTargetMachineRef;

// Borrowed bytes, with no terminator.
typedef struct LcStr {
  const char *data;
  size_t len;
} LcStr;

// A buffer on the Rust side.
typedef struct LcSink {
  void *state;
  void (*append)(void *state, LcStr bytes);
} LcSink;

// Laid out as the Rust `Value`, so that a slice of those crosses without a copy.
typedef struct LcOperand {
  LLVMValueRef value;
  const void *declared_type;
} LcOperand;

typedef struct LcOperands {
  const LcOperand *data;
  size_t len;
} LcOperands;

// context.cpp

LLVMContextRef lc_context_create(bool opaque_pointers);
void lc_context_dispose(LLVMContextRef context);
// Chooses the passes whose remarks are recorded. `*` stands for all.
void lc_context_set_remarks(LLVMContextRef context, const LcStr *passes, size_t len);
void lc_context_copy_remarks(LLVMContextRef to, LLVMContextRef from);
// The last three are remarks.
enum {
  LC_REPORTED_ERROR,
  LC_REPORTED_WARNING,
  LC_REPORTED_PASSED,
  LC_REPORTED_MISSED,
  LC_REPORTED_ANALYSIS
};
// A string is empty where it does not apply.
typedef struct LcDiagnostic {
  uint32_t kind;
  LcStr text;
  uint64_t cookie; // that of the inline assembly at fault, or 0
  LcStr function;
  LcStr file;
  uint32_t line;
  uint32_t column;
  LcStr pass;
  LcStr name;
  const LcStr *arguments; // each key, then its value
  size_t argument_words;
} LcDiagnostic;
// Hands over what LLVM reported since the last call.
void lc_context_take_diagnostics(LLVMContextRef context, void *state,
                                 void (*take)(void *state, const LcDiagnostic *diagnostic));

// contain.cpp

// How a contained call ended. Unless it was well, the cause is in its `error` sink, and what it was
// changing must be neither used nor freed. After a fatal error a target machine may still be freed.
enum { LC_ENDED_WELL, LC_ENDED_FATALLY, LC_ENDED_IN_CRASH };

// module_io.cpp

// `input` has a NUL after its end, and `layout` is the data layout that it states.
LLVMModuleRef lc_parse_text(LLVMContextRef context, LcStr input, LcStr name, LcStr layout,
                            LcSink error);
// `keeps_flags` leaves the module flags as they were written, where LLVM would upgrade them.
LLVMModuleRef lc_parse_bitcode(LLVMContextRef context, LcStr input, LcStr name, LcStr layout,
                               bool keeps_flags, LcSink error);
// Contained forms of those two and of the verifier, for input that may be damaged. If LLVM merely
// refuses it, they end well, with a null or false result and a cause.
uint32_t lc_parse_input(LLVMContextRef context, LcStr input, bool is_text, LcStr name, LcStr layout,
                        LLVMModuleRef *result, LcSink error);
uint32_t lc_module_verify_input(LLVMModuleRef module, bool *is_valid, LcSink error);
void lc_module_dispose(LLVMModuleRef module);
bool lc_module_verify(LLVMModuleRef module, LcSink error);
void lc_module_print(LLVMModuleRef module, LcSink text);
void lc_module_write_bitcode(LLVMModuleRef module, LcSink bytes);
void lc_type_print(LLVMTypeRef type, LcSink text);
void lc_value_print(LLVMValueRef value, bool as_operand, LcSink text);
void lc_metadata_print(LLVMModuleRef module, LLVMMetadataRef metadata, LcSink text);

// function_check.cpp

bool lc_function_verify(LLVMValueRef function, LcSink error);
// Leaves out the debug info that only the rest of the module needs, and counts the nodes and
// constants that remain. False, with no cause, if it is invalid or they are more than `most`.
bool lc_function_verify_quickly(LLVMValueRef function, size_t most, size_t *reached);

// link.cpp

// Writes an `LLVMTypeRef` for each named struct that the module uses.
void lc_module_named_structs(LLVMModuleRef module, LcSink types);
// A name that is taken gets a suffix.
void lc_struct_set_name(LLVMTypeRef type, LcStr name);
// A target that has no fields gets those of the source; any other has them already.
typedef struct LcStructPair {
  LLVMTypeRef source;
  LLVMTypeRef target;
} LcStructPair;
// Moves the contents of a valid source of the same context, or fails and changes nothing. It frees
// nothing. It writes pairs of `LLVMValueRef`: a symbol of either module, and the destination's that
// takes its place. The source's flags stay there, and refer to the destination's symbols.
bool lc_link(LLVMModuleRef destination, LLVMModuleRef source, const LcStructPair *structs,
             size_t len, LcSink heirs, LcSink error);
void lc_module_set_flags(LLVMModuleRef module, const LLVMMetadataRef *flags, size_t len);
// If aliases stand for a definition that loses its name, makes it private, leaves it to them and
// gives its other uses to the heir. Otherwise it is false, and changes nothing.
bool lc_symbol_leave_to_aliases(LLVMValueRef symbol, LLVMValueRef heir);

// layout.cpp

bool lc_layout_is_valid(LcStr layout, LcSink error);
// What the host makes of the module's layout when it loads it from a file.
void lc_layout_upgraded(LLVMModuleRef module, LcSink text);
// A type in the module's memory whose size or offsets differ under `layout`, or null.
LLVMTypeRef lc_layout_first_moved(LLVMModuleRef module, LcStr layout);
// Lowers the alignments that accesses took from the module's layout to those of `layout`.
void lc_layout_relax_accesses(LLVMModuleRef module, LcStr layout);
uint32_t lc_layout_alloca_space(LLVMModuleRef module);
uint32_t lc_layout_program_space(LLVMModuleRef module);
bool lc_layout_is_big_endian(LLVMModuleRef module);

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

// originals.cpp

// The host's C function of this name if a shim has replaced it. Otherwise it may be null.
void *lc_original_function(const char *name);

// symbols.cpp

enum {
  LC_LINKAGE_EXTERNAL,
  LC_LINKAGE_AVAILABLE_EXTERNALLY,
  LC_LINKAGE_LINK_ONCE_ANY,
  LC_LINKAGE_LINK_ONCE_ODR,
  LC_LINKAGE_WEAK_ANY,
  LC_LINKAGE_WEAK_ODR,
  LC_LINKAGE_APPENDING,
  LC_LINKAGE_INTERNAL,
  LC_LINKAGE_PRIVATE,
  LC_LINKAGE_EXTERNAL_WEAK,
  LC_LINKAGE_COMMON
};
// Past the linkage, each takes the values of LLVM's own enum, which the C API pins.
enum {
  LC_SYMBOL_LINKAGE,
  LC_SYMBOL_VISIBILITY,
  LC_SYMBOL_DLL_STORAGE,
  LC_SYMBOL_UNNAMED_ADDRESS,
  LC_SYMBOL_THREAD_LOCAL,
  LC_SYMBOL_DSO_LOCAL
};
uint32_t lc_symbol_get(LLVMValueRef symbol, uint32_t property);
void lc_symbol_set(LLVMValueRef symbol, uint32_t property, uint32_t value);
LLVMValueRef lc_symbol_find(LLVMModuleRef module, LcStr name);
LLVMValueRef lc_add_function(LLVMModuleRef module, LcStr name, LLVMTypeRef type);
LLVMValueRef lc_add_variable(LLVMModuleRef module, LcStr name, LLVMTypeRef type, uint32_t space);
LLVMValueRef lc_add_alias(LLVMModuleRef module, LcStr name, LLVMTypeRef type, LLVMValueRef target);
void lc_symbol_set_section(LLVMValueRef object, LcStr section);
// The selection kind and the name of the comdat that the object has.
uint32_t lc_symbol_comdat(LLVMValueRef object, LcStr *name);
// False if the comdat exists with another selection kind.
bool lc_symbol_set_comdat(LLVMValueRef object, LcStr name, uint32_t selection);
// False if the module has no comdat of that name.
bool lc_comdat_set_selection(LLVMModuleRef module, LcStr name, uint32_t selection);
// What a parameter is said to point to by an attribute such as `byval`, or null.
LLVMTypeRef lc_param_attribute_type(LLVMValueRef function, uint32_t index);
// Copies the attributes to a function like it in another context. `types` has an item for each
// parameter, which takes the place of the type in its attributes.
void lc_function_copy_attributes(LLVMValueRef from, LLVMValueRef to, const LLVMTypeRef *types);
void lc_module_assembly(LLVMModuleRef module, LcSink text);
void lc_module_remove_assembly(LLVMModuleRef module);
// Whether anything but the symbol's own definition refers to it.
bool lc_symbol_is_used(LLVMValueRef symbol);
// Whether anything at all refers to it, metadata included.
bool lc_symbol_is_mentioned(LLVMValueRef symbol);
// Whether the symbol is a function with a block whose address is used elsewhere.
bool lc_function_has_outside_labels(LLVMValueRef symbol);
void lc_symbol_drop_definition(LLVMValueRef symbol);
void lc_symbol_erase(LLVMValueRef symbol);
// Gives the symbol's uses to an heir of any type, and frees it.
void lc_symbol_replace(LLVMValueRef symbol, LLVMValueRef heir);
// Gives the convention to the function and to its direct calls, those through aliases too.
void lc_function_set_convention(LLVMValueRef function, uint32_t convention);

// A reference that becomes null when its value is freed.
typedef struct LcWeak LcWeak;
LcWeak *lc_weak_create(LLVMValueRef value);
LLVMValueRef lc_weak_get(const LcWeak *weak);
void lc_weak_dispose(LcWeak *weak);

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
// Both checks in one call, for up to two operands; either may be null.
bool lc_cursor_admits(const LcCursor *at, LLVMValueRef first, LLVMValueRef second);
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

// attributes.cpp

// `holder` is a function or a call. `place` is one of these, or the first plus a parameter's index.
enum { LC_PLACE_FUNCTION, LC_PLACE_RETURN, LC_PLACE_FIRST_PARAM };
typedef struct LcAttribute {
  LcStr name;
  LcStr text; // the value of a string attribute
  bool is_string;
  uint64_t number;  // 0 if it has none
  LLVMTypeRef type; // null if it has none
} LcAttribute;
// False if the attribute cannot stand at that place, which holds a value of `type`.
bool lc_attribute_add(LLVMValueRef holder, uint32_t place, LLVMTypeRef type,
                      const LcAttribute *attribute);
// Fills in the value of the attribute that has this name.
bool lc_attribute_get(LLVMValueRef holder, uint32_t place, LcAttribute *attribute);
// Fills in the key and the value of a string attribute, counting only those. False past the last.
bool lc_attribute_string_at(LLVMValueRef holder, uint32_t place, size_t index,
                            LcAttribute *attribute);
// Likewise the name and the type of any other attribute. One with no type is written to `text`.
bool lc_attribute_named_at(LLVMValueRef holder, uint32_t place, size_t index,
                           LcAttribute *attribute, LcSink text);
// Adds one that has no type, as the host writes it. False if the host cannot read it.
bool lc_attribute_add_text(LLVMValueRef holder, uint32_t place, LcStr text);
void lc_attribute_remove(LLVMValueRef holder, uint32_t place, const LcAttribute *attribute);

// What a function or call may do to memory.
enum {
  LC_MEMORY_READ = 1,
  LC_MEMORY_WRITE = 2,
  LC_MEMORY_ARGUMENTS = 4,
  LC_MEMORY_INACCESSIBLE = 8,
  LC_MEMORY_OTHER = 16
};
uint32_t lc_memory_get(LLVMValueRef holder);
void lc_memory_set(LLVMValueRef holder, uint32_t effects);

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

// metadata.cpp

enum { LC_METADATA_STRING, LC_METADATA_CONSTANT, LC_METADATA_TUPLE, LC_METADATA_OTHER };
uint32_t lc_metadata_class(LLVMMetadataRef metadata);
LcStr lc_metadata_string(LLVMMetadataRef string);
LLVMValueRef lc_metadata_constant(LLVMMetadataRef constant);
uint32_t lc_tuple_len(LLVMMetadataRef tuple);
LLVMMetadataRef lc_tuple_get(LLVMMetadataRef tuple, uint32_t index);
// A distinct tuple, in which each null element stands for the tuple itself.
LLVMMetadataRef lc_tuple_distinct(LLVMContextRef context, const LLVMMetadataRef *elements,
                                  size_t len);
// `holder` is an instruction, a function or a variable.
LLVMMetadataRef lc_attachment_get(LLVMValueRef holder, LcStr kind);
void lc_attachment_set(LLVMValueRef holder, LcStr kind, LLVMMetadataRef node_or_null);
typedef struct {
  LcStr kind;
  LLVMValueRef holder;
  LLVMMetadataRef node;
} LcAttachment;
// Writes an `LcAttachment` for each, but only once for instructions that share one.
void lc_attachments(LLVMModuleRef module, LcSink found);
// Writes one for each attachment of this holder, but for an instruction's location.
void lc_attachments_of(LLVMValueRef holder, LcSink found);
void lc_named_metadata_add(LLVMModuleRef module, LcStr name, LLVMMetadataRef node);
// Null past the end.
LLVMMetadataRef lc_named_metadata_get(LLVMModuleRef module, LcStr name, uint32_t index);

// debug.cpp. No node is ever temporary, so none is freed before its context. Sizes are in bits.

typedef struct LcDebugName {
  LcStr name;
  LLVMMetadataRef scope; // a namespace, or null
  LLVMMetadataRef file;
  uint32_t line;
  uint32_t body_line;
  LcStr linkage_name; // empty for the default
  uint32_t align;     // 0 for the default
  bool is_artificial;
} LcDebugName;

typedef struct LcDebugMember {
  LcStr name;
  LLVMMetadataRef type;
  LLVMMetadataRef file; // null for the place of the record
  uint32_t line;
  uint64_t offset;
  uint64_t size;
  uint32_t access; // 0, or 1 to 3 for private, protected and public
  bool is_bit_field;
  bool is_base;
} LcDebugMember;

// A dimension of an array. A count of -1 is unknown.
typedef struct LcDebugBounds {
  int64_t first;
  int64_t count;
} LcDebugBounds;

LLVMMetadataRef lc_debug_file(LLVMModuleRef module, LcStr name, LcStr directory);
LLVMMetadataRef lc_debug_unit(LLVMModuleRef module, LLVMMetadataRef file, uint32_t language,
                              LcStr producer, LcStr flags, bool optimized, bool lines_only);
LLVMMetadataRef lc_debug_namespace(LLVMModuleRef module, LLVMMetadataRef outer, LcStr name);
LLVMMetadataRef lc_debug_basic_type(LLVMModuleRef module, LcStr name, uint64_t size,
                                    uint32_t encoding);
LLVMMetadataRef lc_debug_pointer_type(LLVMModuleRef module, LLVMMetadataRef pointee, uint64_t size,
                                      LcStr name, uint32_t space);
// `tag` is DWARF's for a qualifier, or with a size for a reference.
LLVMMetadataRef lc_debug_derived_type(LLVMModuleRef module, uint32_t tag, LLVMMetadataRef base,
                                      uint64_t size);
LLVMMetadataRef lc_debug_typedef(LLVMModuleRef module, const LcDebugName *name,
                                 LLVMMetadataRef type);
LLVMMetadataRef lc_debug_array_type(LLVMModuleRef module, LLVMMetadataRef element, uint64_t size,
                                    const LcDebugBounds *bounds, size_t rank, bool is_vector);
// A struct or union whose members come later, so that they can refer to it.
LLVMMetadataRef lc_debug_record_type(LLVMModuleRef module, const LcDebugName *name, bool is_union,
                                     uint64_t size, bool is_declaration);
LLVMMetadataRef lc_debug_member(LLVMModuleRef module, LLVMMetadataRef record,
                                const LcDebugMember *member);
// False if the type is no struct or union, or already has members.
bool lc_debug_set_members(LLVMMetadataRef record, LLVMMetadataRef tuple);
LLVMMetadataRef lc_debug_enumerator(LLVMModuleRef module, LcStr name, uint64_t value,
                                    bool is_unsigned);
LLVMMetadataRef lc_debug_enum_type(LLVMModuleRef module, const LcDebugName *name,
                                   LLVMMetadataRef base, uint64_t size, LLVMMetadataRef tuple);
LLVMMetadataRef lc_debug_function_type(LLVMModuleRef module, LLVMMetadataRef tuple);
LLVMMetadataRef lc_debug_function(LLVMValueRef function, LLVMMetadataRef unit,
                                  const LcDebugName *name, LLVMMetadataRef type);
LLVMMetadataRef lc_debug_block(LLVMModuleRef module, LLVMMetadataRef scope, LLVMMetadataRef file,
                               uint32_t line, uint32_t column);
// A parameter if `position`, which counts from 1, is not 0.
LLVMMetadataRef lc_debug_variable(LLVMModuleRef module, LLVMMetadataRef scope,
                                  const LcDebugName *name, LLVMMetadataRef type, uint32_t position);
LLVMMetadataRef lc_debug_global(LLVMValueRef variable, LLVMMetadataRef unit,
                                const LcDebugName *name, LLVMMetadataRef type);
void lc_debug_unit_add_globals(LLVMMetadataRef unit, const LLVMMetadataRef *globals, size_t len);
LLVMMetadataRef lc_debug_constant(LLVMModuleRef module, LLVMMetadataRef unit,
                                  const LcDebugName *name, LLVMMetadataRef type, uint64_t value,
                                  bool is_signed);
LLVMMetadataRef lc_debug_scope_in_file(LLVMModuleRef module, LLVMMetadataRef scope,
                                       LLVMMetadataRef file);
// `call` is null, or the location that the variable's function is inlined at.
void lc_build_debug_variable(const LcCursor *at, LLVMMetadataRef variable, LLVMMetadataRef call,
                             LLVMValueRef value, bool is_address, const uint64_t *operations,
                             size_t len);
void lc_debug_keep_variable(LLVMMetadataRef variable);
// With null, a call in a function with debug info gets line 0.
void lc_debug_set_location(LLVMValueRef instruction, LLVMMetadataRef location);

// debug_nodes.cpp. A node here is one with a DWARF tag.

// What a node lacks is empty, null or 0.
typedef struct LcDebugNode {
  uint32_t tag;
  LcStr name;
  LcStr linkage_name;
  LcStr directory;
  LLVMMetadataRef file;
  LLVMMetadataRef scope;
  LLVMMetadataRef unit;
  LLVMMetadataRef type;
  LLVMMetadataRef members;   // a tuple
  LLVMMetadataRef signature; // a tuple
  uint64_t size;
  uint64_t offset;
  uint32_t align;
  uint32_t line;
  uint32_t encoding;
  bool is_type;
  bool is_declaration;
  bool is_local;
} LcDebugNode;

// The node itself, or the variable in the description of a global; otherwise null.
LLVMMetadataRef lc_debug_node_of(LLVMMetadataRef metadata);
void lc_debug_node_read(LLVMMetadataRef node, LcDebugNode *fields);
// Writes an `LLVMMetadataRef` for each node that the module leads to.
void lc_debug_nodes(LLVMModuleRef module, LcSink found);
// The type under typedefs and qualifiers.
LLVMMetadataRef lc_debug_underlying_type(LLVMMetadataRef type);
// These four are false, and change nothing, for a node of another sort.
bool lc_debug_set_name(LLVMMetadataRef node, LcStr name);
bool lc_debug_set_linkage_name(LLVMMetadataRef node, LcStr name);
bool lc_debug_set_local(LLVMMetadataRef node, bool is_local);
bool lc_debug_define(LLVMMetadataRef declaration, uint64_t size);
void lc_debug_replace_members(LLVMMetadataRef composite, LLVMMetadataRef tuple);
// Frees the calls of debug intrinsics. False if there was no debug info.
bool lc_debug_strip(LLVMModuleRef module);

// target.cpp

enum { LC_RELOCATION_DEFAULT, LC_RELOCATION_STATIC, LC_RELOCATION_PIC, LC_RELOCATION_NO_PIC };
enum {
  LC_CODE_MODEL_DEFAULT,
  LC_CODE_MODEL_TINY,
  LC_CODE_MODEL_SMALL,
  LC_CODE_MODEL_KERNEL,
  LC_CODE_MODEL_MEDIUM,
  LC_CODE_MODEL_LARGE
};
typedef struct LcTargetOptions {
  LcStr triple;
  LcStr cpu;
  LcStr features;
  LcStr abi;
  uint32_t opt_level; // 0 to 3
  uint32_t relocation;
  uint32_t code_model;
  bool function_sections;
  bool verbose_assembly;
  bool detected; // LLVM named the CPU and the features, so they are not checked
  bool for_jit;
} LcTargetOptions;

void lc_targets_initialize(void);
// The triple of this process, which may not be that of LLVM's default target.
void lc_process_triple(LcSink text);
void lc_triple_normalize(LcStr triple, LcSink text);
// The canonical name of the triple's architecture.
void lc_triple_architecture(LcStr triple, LcSink text);
// Whether code for one triple runs on the other, as far as both say.
bool lc_triples_agree(LcStr first, LcStr second);
LLVMTargetMachineRef lc_target_create(const LcTargetOptions *options, LcSink error);
// Checks the CPUs that functions name in their attributes.
bool lc_target_accepts(LLVMTargetMachineRef machine, LLVMModuleRef module, LcSink error);
// Whether the machine neither keeps anything of this module, nor would apply to it what it kept of
// earlier ones.
bool lc_target_is_reusable(LLVMTargetMachineRef machine, LLVMModuleRef module);
// Contained. Clears `possible` if the target cannot write that kind of file. Errors that are not
// fatal go to the context.
uint32_t lc_target_emit(LLVMTargetMachineRef machine, LLVMModuleRef module, bool assembly,
                        bool *possible, LcSink bytes, LcSink error);

// passes.cpp

// A negative number leaves a setting as the host has it.
typedef struct LcPassOptions {
  int64_t loop_interleaving;
  int64_t loop_vectorization;
  int64_t slp_vectorization;
  int64_t loop_unrolling;
  int64_t forget_scev_in_unroll;
  int64_t licm_walk_limit;
  int64_t licm_promotion_limit;
  int64_t call_graph_profile;
  int64_t merge_functions;
  bool verify_each;
  bool log_passes;
} LcPassOptions;
typedef struct LcPipeline {
  LcStr text;
  LcPassOptions options;
  const LLVMValueRef *functions; // definitions, or null for the whole module
  size_t function_count;
} LcPipeline;
bool lc_pipeline_parses(LcStr text);
// Contained, on a thread with that stack. If LLVM refuses the text, no pass runs and it ends well.
uint32_t lc_pipeline_run(LLVMTargetMachineRef machine, LLVMModuleRef module,
                         const LcPipeline *pipeline, size_t stack_bytes, LcSink refusal,
                         LcSink error);

// options.cpp

// Checks or sets one of LLVM's command-line options. `value` is null if it has none.
bool lc_option_set(LcStr name, const LcStr *value, bool only_checks, LcSink error);

// target_limits.cpp

bool lc_target_can_express(LcStr triple, LLVMModuleRef module, LcSink error);

// survey.cpp

// About the values of the functions that a module defines.
typedef struct LcSurvey {
  uint64_t most_scalars;      // in one struct or array
  bool has_wide_divisions;    // too wide for the runtime library
  bool has_wide_conversions;  // between floats and integers of more than 128 bits
  bool has_half;
  bool has_bfloat;
  bool has_fp128_maths;       // which may become a call of the C library
  bool rounds_wide_to_bfloat; // from more than 64 bits
  bool rounds_int_to_bfloat;  // of more bits than a `float` keeps
} LcSurvey;
LcSurvey lc_module_survey(LLVMModuleRef module);

// jit.cpp

// Whether its variables may take so much room that 32-bit offsets do not reach them all.
bool lc_module_has_much_data(LLVMModuleRef module);
// Replaces each ifunc by a function that asks the resolver at its first call.
void lc_module_lower_ifuncs(LLVMModuleRef module);
bool lc_library_load(const char *path, LcSink error);

// objects.cpp

// Checks that the JIT can link an object, and may edit it to that end. A foreign one is from
// another compiler.
bool lc_object_adopt(char *bytes, size_t len, bool is_foreign, LcSink error);

// pages.cpp

// Each has its rights: to read and run, to read, and to read and write.
enum { LC_AREA_CODE, LC_AREA_CONSTANTS, LC_AREA_DATA, LC_AREA_COUNT };
size_t lc_page_size(void);
// Writable pages, or 0.
uintptr_t lc_pages_map(size_t len);
void lc_pages_unmap(uintptr_t start, size_t len);
bool lc_pages_protect(uintptr_t start, size_t len, uint32_t area);
// Gives their memory back to the system, and keeps their addresses. On Linux they are zero then.
void lc_pages_discard(uintptr_t start, size_t len);

// loader.cpp

enum {
  LC_OBJECT_DEFINES,
  LC_OBJECT_DEFINES_WEAKLY,
  LC_OBJECT_DEFINES_COMMON,
  LC_OBJECT_NEEDS,
  LC_OBJECT_NEEDS_WEAKLY,
  LC_OBJECT_ROUTINES // a section of constructors or destructors
};
typedef struct LcObjectPart {
  uint32_t role;
  LcStr name;    // within the object, without the platform's prefix
  uint64_t size; // 0 if it is not known
} LcObjectPart;
// Writes an `LcObjectPart` for each symbol that the object shares with others, and for each such
// section. False if the bytes are no object.
bool lc_object_parts(LcStr object, LcSink list);

// Finds writable memory of a size for each area.
typedef struct LcReserve {
  void *state;
  bool (*call)(void *state, const uint64_t *sizes, uintptr_t *starts);
} LcReserve;
typedef struct LcLoader LcLoader;
enum { LC_ADDRESS_ELSEWHERE = 1 };
// Contained. Copies the object, which outlives the loader, into memory. `addresses` has an item for
// each of its parts, and gets those that are not `LC_ADDRESS_ELSEWHERE`. `ends` gets the end of
// what each area holds.
uint32_t lc_loader_place(LcStr object, LcReserve reserve, uintptr_t *addresses, uintptr_t *ends,
                         LcLoader **result, LcSink error);
// Contained. Applies the relocations, given every address, and finds the tables for unwinding.
uint32_t lc_loader_link(LcLoader *loader, const uintptr_t *addresses, LcStr *frames, LcSink error);
typedef struct LcLoadedFunction {
  LcStr name; // valid while the loader is
  uint64_t start;
  uint64_t size;
} LcLoadedFunction;
// Writes an `LcLoadedFunction` for each of an ELF object, local ones too.
void lc_loader_functions(const LcLoader *loader, LcSink list);
// Shows a linked object to debuggers, under a key that nothing else in the process has.
void lc_debugger_add(const LcLoader *loader, uint64_t key);
void lc_debugger_remove(uint64_t key);
void lc_loader_dispose(LcLoader *loader);
void lc_frames_register(LcStr frames, bool add);

#ifdef __cplusplus
}
#endif

#endif
