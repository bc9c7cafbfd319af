// Attributes and memory effects.

#ifndef LLVM_COMPAT_INTERFACE_ATTRIBUTES_H
#define LLVM_COMPAT_INTERFACE_ATTRIBUTES_H

#include "base.h"

LC_BEGIN_C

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

LC_END_C

#endif
