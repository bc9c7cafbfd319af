// Preparing modules for the JIT, and loading objects into pages.

#ifndef LLVM_COMPAT_INTERFACE_JIT_H
#define LLVM_COMPAT_INTERFACE_JIT_H

#include "base.h"

LC_BEGIN_C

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

LC_END_C

#endif
