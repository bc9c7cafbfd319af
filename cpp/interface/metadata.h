// Metadata and its attachments.

#ifndef LLVM_COMPAT_INTERFACE_METADATA_H
#define LLVM_COMPAT_INTERFACE_METADATA_H

#include "base.h"

LC_BEGIN_C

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

LC_END_C

#endif
