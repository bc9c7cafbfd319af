// Debug types that CodeView cannot express.

#include "target_limits.h"

#include "llvm/IR/DebugInfo.h"

static bool isUnnamedRecord(const DIType *type) {
  auto *record = dyn_cast<DICompositeType>(type);
  return record && record->getName().empty() && record->getIdentifier().empty() &&
         record->getTag() != dwarf::DW_TAG_array_type &&
         record->getTag() != dwarf::DW_TAG_enumeration_type;
}

// CodeView breaks a cycle of types at a name, and writes any other type out where it is used.
static SmallVector<const DIType *, 8> typesWrittenWithin(const DIType *type) {
  SmallVector<const Metadata *, 8> parts;
  if (auto *derived = dyn_cast<DIDerivedType>(type))
    parts.push_back(derived->getBaseType());
  else if (auto *function = dyn_cast<DISubroutineType>(type))
    append_range(parts, function->getTypeArray());
  else if (isUnnamedRecord(type))
    append_range(parts, cast<DICompositeType>(type)->getElements());
  else if (type->getTag() == dwarf::DW_TAG_array_type)
    parts.push_back(cast<DICompositeType>(type)->getBaseType());
  SmallVector<const DIType *, 8> types;
  for (const Metadata *part : parts)
    if (auto *inner = dyn_cast_or_null<DIType>(part))
      types.push_back(inner);
  return types;
}

const DIType *findUnnamedCycle(const Module &module) {
  DebugInfoFinder finder;
  finder.processModule(module);
  // False for the types on the path.
  DenseMap<const DIType *, bool> finished;
  SmallVector<std::pair<const DIType *, SmallVector<const DIType *, 8>>, 16> path;
  auto enter = [&](const DIType *type) {
    auto [known, isNew] = finished.try_emplace(type, false);
    if (isNew)
      path.emplace_back(type, typesWrittenWithin(type));
    return isNew || known->second;
  };
  for (const DIType *root : finder.types()) {
    if (isUnnamedRecord(root))
      enter(root);
    while (!path.empty()) {
      if (path.back().second.empty()) {
        finished[path.pop_back_val().first] = true;
      } else if (!enter(path.back().second.pop_back_val())) {
        auto isRecord = [](const auto &step) { return isUnnamedRecord(step.first); };
        return std::find_if(path.rbegin(), path.rend(), isRecord)->first;
      }
    }
  }
  return nullptr;
}
