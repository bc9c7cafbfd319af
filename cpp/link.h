// What the two halves of linking share. LLVM's own linker merges structs that look alike, can fail
// halfway, and reads the whole destination for each module, so it is not used.

#ifndef LLVM_COMPAT_LINK_H
#define LLVM_COMPAT_LINK_H

#include "bridge.h"

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace linking {

// What becomes of the definition of a source's symbol. A declaration is `Left`.
enum class Fate { Taken, TakenIfUsed, Left };

struct Choices {
  DenseMap<const GlobalValue *, Fate> fates;
  // The destination's comdats that give way to larger ones.
  SmallPtrSet<const Comdat *, 2> displaced;
};

// The destination's symbol that a source's one is joined with, or null.
inline GlobalValue *namesake(const Module &destination, const GlobalValue &theirs) {
  if (!theirs.hasName() || theirs.hasLocalLinkage())
    return nullptr;
  GlobalValue *ours = destination.getNamedValue(theirs.getName());
  return ours && !ours->hasLocalLinkage() ? ours : nullptr;
}

// Changes neither module. Once this has succeeded, nothing else can fail.
bool choose(const Module &destination, const Module &source, ValueMapTypeRemapper &types,
            Choices &choices, LcSink error);

} // namespace linking

#endif
