// Making and reading debug info.

#ifndef LLVM_COMPAT_INTERFACE_DEBUG_H
#define LLVM_COMPAT_INTERFACE_DEBUG_H

#include "builder.h"

LC_BEGIN_C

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

LC_END_C

#endif
