// A dependent's own use of LLVM's C++ API.

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Config/llvm-config.h>

extern "C" const char *own_header_version() { return LLVM_VERSION_STRING; }

// Integers this wide are handled in the library rather than in the header.
extern "C" unsigned own_active_bits() {
  return llvm::APInt(200, llvm::StringRef("ffffffffffffffff"), 16).getActiveBits();
}
