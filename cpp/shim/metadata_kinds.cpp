// The numbers of metadata kinds. A context numbers LLVM's own kinds first, and then the user's in
// the order of their first use. Later releases have more of their own, which shifts the rest.

#include "shim.h"

namespace {

constexpr unsigned kindsOfEveryRelease = 31;
// The kinds that followed, in the order of their numbers, each with its first release.
constexpr std::pair<const char *, unsigned> laterKinds[] = {{"nosanitize", 15},
                                                            {"func_sanitize", 15},
                                                            {"exclude", 15},
                                                            {"memprof", 15},
                                                            {"callsite", 15},
                                                            {"kcfi_type", 16},
                                                            {"pcsections", 16},
                                                            {"DIAssignID", 16},
                                                            {"coro.outside.frame", 18},
                                                            {"mmra", 19},
                                                            {"noalias.addrspace", 20},
                                                            {"callee_type", 22},
                                                            {"nofree", 22},
                                                            {"captures", 22},
                                                            {"alloc_token", 22},
                                                            {"implicit.ref", 22},
                                                            {"nofpclass", 23},
                                                            {"call_target", 23},
                                                            {"inline_history", 23},
                                                            {"elf_section_properties", 23},
                                                            {"guid", 23},
                                                            {"mem.cache_hint", 23},
                                                            {"block.uniformity.profile", 23},
                                                            {"callgraph", 23}};
// Added to the kinds of the host's own that the guest lacks, so that they are nobody else's.
constexpr unsigned hostOnlyKinds = 1 << 24;

unsigned ownKinds(unsigned release) {
  return kindsOfEveryRelease +
         count_if(laterKinds, [=](auto row) { return row.second <= release; });
}

// A newer guest's own kinds are user's kinds to the host. These are their numbers there.
SmallVector<unsigned, 16> borrowedKinds(LLVMContext &context) {
  SmallVector<unsigned, 16> kinds;
  for (auto [name, release] : laterKinds)
    if (host < release && release <= guest())
      kinds.push_back(context.getMDKindID(name));
  return kinds;
}

unsigned guestMetadataKind(LLVMContext &context, unsigned kind) {
  unsigned ofHost = ownKinds(host), ofGuest = ownKinds(guest());
  if (kind < ofHost)
    return kind < ofGuest ? kind : kind + hostOnlyKinds;
  auto borrowed = borrowedKinds(context);
  if (auto *found = find(borrowed, kind); found != borrowed.end())
    return ofHost + (found - borrowed.begin());
  return kind - ofHost - count_if(borrowed, [=](unsigned other) { return other < kind; }) + ofGuest;
}

unsigned hostMetadataKind(LLVMContext &context, unsigned kind) {
  if (kind < kindsOfEveryRelease)
    return kind;
  unsigned ofHost = ownKinds(host), ofGuest = ownKinds(guest());
  if (kind >= hostOnlyKinds)
    return kind - hostOnlyKinds;
  if (kind < std::min(ofHost, ofGuest))
    return kind;
  auto borrowed = borrowedKinds(context);
  if (kind < ofGuest)
    return borrowed[kind - ofHost];
  kind = kind - ofGuest + ofHost;
  sort(borrowed);
  for (unsigned taken : borrowed)
    kind += taken <= kind;
  return kind;
}

} // namespace

EXPORT unsigned SHIM(LLVMGetMDKindIDInContext)(LLVMContext *context, const char *name,
                                               unsigned length) {
  return guestMetadataKind(*context, context->getMDKindID({name, length}));
}

EXPORT unsigned SHIM(LLVMGetMDKindID)(const char *name, unsigned length) {
  return lc_shim_LLVMGetMDKindIDInContext(unwrap(LLVMGetGlobalContext()), name, length);
}

EXPORT LLVMValueRef SHIM(LLVMGetMetadata)(Value *instruction, unsigned kind) {
  kind = hostMetadataKind(instruction->getContext(), kind);
  return ORIGINAL(LLVMGetMetadata)(wrap(instruction), kind);
}

EXPORT void SHIM(LLVMSetMetadata)(Value *instruction, unsigned kind, LLVMValueRef node) {
  kind = hostMetadataKind(instruction->getContext(), kind);
  ORIGINAL(LLVMSetMetadata)(wrap(instruction), kind, node);
}

EXPORT void SHIM(LLVMGlobalSetMetadata)(GlobalObject *global, unsigned kind, MDNode *node) {
  global->setMetadata(hostMetadataKind(global->getContext(), kind), node);
}

EXPORT void SHIM(LLVMGlobalAddMetadata)(GlobalObject *global, unsigned kind, MDNode *node) {
  global->addMetadata(hostMetadataKind(global->getContext(), kind), *node);
}

EXPORT void SHIM(LLVMGlobalEraseMetadata)(GlobalObject *global, unsigned kind) {
  global->eraseMetadata(hostMetadataKind(global->getContext(), kind));
}

EXPORT unsigned SHIM(LLVMValueMetadataEntriesGetKind)(LLVMValueMetadataEntry *entries,
                                                      unsigned index) {
  LLVMContext &context =
      unwrap<MDNode>(LLVMValueMetadataEntriesGetMetadata(entries, index))->getContext();
  return guestMetadataKind(context, ORIGINAL(LLVMValueMetadataEntriesGetKind)(entries, index));
}
