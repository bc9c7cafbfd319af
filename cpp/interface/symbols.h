// Functions, variables and aliases.

#ifndef LLVM_COMPAT_INTERFACE_SYMBOLS_H
#define LLVM_COMPAT_INTERFACE_SYMBOLS_H

#include "base.h"

LC_BEGIN_C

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

LC_END_C

#endif
