// Stops rustc with a message when it loads a procedural macro that brings a second shared LLVM of
// rustc's own release. The two export the same versioned symbols, so the constructors of the second
// would run on the data of the first, and crash.
//
// Only an ifunc's resolver runs before those constructors. The loader is still relocating then, so
// it must not call through the PLT.

#include <link.h>
#include <unistd.h>

namespace {

constexpr char message[] =
    "llvm-compat: a procedural macro cannot load the shared library of LLVM " HOST_RELEASE
    ", because rustc has its own copy of that release\n"
    "To fix it, set LLVM_COMPAT_LINK=static\n"
    "Or build against another release of LLVM\n";

// Relocations of data come before those of ifuncs.
ssize_t (*volatile const writeBytes)(int, const void *, size_t) = write;
void (*volatile const exitNow)(int) = _exit;

bool fileNameStartsWith(const char *path, const char *start) {
  const char *name = path;
  for (; *path; ++path)
    if (*path == '/')
      name = path + 1;
  while (*start && *start == *name)
    ++start, ++name;
  return !*start;
}

int countLoaded(const char *start) {
  int count = 0;
  for (const link_map *object = _r_debug.r_map; object; object = object->l_next)
    count += object->l_name && fileNameStartsWith(object->l_name, start);
  return count;
}

void nothing() {}

} // namespace

extern "C" {

static void (*lc_resolve_guard())() {
  if (countLoaded("librustc_driver-") && countLoaded("libLLVM.") + countLoaded("libLLVM-") > 1) {
    writeBytes(STDERR_FILENO, message, sizeof message - 1);
    exitNow(1);
  }
  return nothing;
}

__attribute__((visibility("hidden"), ifunc("lc_resolve_guard"))) void lc_guard_rustc();
}
