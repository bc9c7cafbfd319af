// What depends on the guest and the linkage. src/host/shim/glue.rs defines the macros.
//
// Like the shim's, these symbols are weak, so that a link may name them twice, and hidden, so that
// no other library's calls reach them.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef TARGET_WRAPPERS
#include <llvm-c/Target.h>
#endif

#define DEFINE extern "C" __attribute__((weak, visibility("hidden")))

extern "C" int LLVMIsMultithreaded();

// The linker drops a library that nothing refers to, and with it the path that the host and its
// C++ library are to be loaded from. It never drops a constructor.
__attribute__((constructor)) static void keepLibraries() {
  void *volatile memory = operator new(LLVMIsMultithreaded());
  operator delete(memory);
}

DEFINE const unsigned lc_guest[3] = {GUEST};
DEFINE const char lc_converter[] = CONVERTER;

DEFINE __attribute__((noreturn)) void lc_stop(const char *function, const char *reason) {
  fprintf(stderr, "llvm-compat: %s of LLVM %u cannot run on the host, LLVM %u: %s\n", function,
          lc_guest[0], HOST, reason);
  abort();
}

// The labels keep these apart from the declarations in LLVM's header.
#define X(function, reason)                                                                        \
  DEFINE void stop##function() __asm__(#function);                                                 \
  void stop##function() { lc_stop(#function, reason); }
STOPPED
#undef X

#ifdef TARGET_WRAPPERS
#define X(result, name)                                                                            \
  DEFINE result LLVM_Initialize##name() { return LLVMInitialize##name(); }
TARGET_WRAPPERS
#undef X
#endif

// The host's own function of this name. It may be null for one that the shim leaves alone.
#if defined(RENAMED)
#define X(function, renamed) extern "C" void renamed();
RENAMED
#undef X
DEFINE void *lc_find_original(const char *name) {
#define X(function, renamed)                                                                       \
  if (strcmp(name, #function) == 0)                                                                \
    return reinterpret_cast<void *>(renamed);
  RENAMED
  return nullptr;
}
#elif defined(REPLACES_FUNCTIONS)
DEFINE void *lc_find_original(const char *name) { return dlsym(RTLD_NEXT, name); }
#endif
