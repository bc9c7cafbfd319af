// The host's C functions, for a program in which the shim has taken their names.

#include "adaptor.h"

#ifdef __ELF__
// The shim defines it, if it is linked. Were it declared hidden too, gold would not make it null.
extern "C" __attribute__((weak)) void *lc_find_original(const char *name);

void *lc_original_function(const char *name) {
  return lc_find_original ? lc_find_original(name) : nullptr;
}
#else
void *lc_original_function(const char *) { return nullptr; }
#endif
