// Reading, verifying, writing and linking modules, and their data layouts.

#ifndef LLVM_COMPAT_INTERFACE_MODULES_H
#define LLVM_COMPAT_INTERFACE_MODULES_H

#include "base.h"

LC_BEGIN_C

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

LC_END_C

#endif
