// Linking's first half: which of two definitions counts, by their linkages and comdats.

#include "link.h"

namespace linking {
namespace {

class Chooser {
public:
  Chooser(const Module &destination, const Module &source, ValueMapTypeRemapper &types,
          Choices &choices, LcSink error)
      : destination(destination), source(source), types(types), choices(choices), error(error) {}

  bool run() {
    for (const GlobalObject &theirs : source.global_objects()) {
      const Comdat *comdat = theirs.getComdat();
      if (comdat && seen.insert(comdat).second && !chooseComdat(*comdat))
        return false;
    }
    return all_of(source.global_values(),
                  [&](const GlobalValue &theirs) { return chooseSymbol(theirs); });
  }

private:
  uint64_t sizeOf(const GlobalValue &variable) const {
    return source.getDataLayout().getTypeAllocSize(variable.getValueType());
  }

  // The variable whose size or contents stand for a comdat.
  static const GlobalVariable *leaderOf(const Module &module, StringRef comdat) {
    const GlobalValue *named = module.getNamedValue(comdat);
    auto *variable = dyn_cast_or_null<GlobalVariable>(named ? named->getAliaseeObject() : nullptr);
    return variable && variable->hasInitializer() ? variable : nullptr;
  }

  bool chooseComdat(const Comdat &theirs) {
    StringRef name = theirs.getName();
    auto found = destination.getComdatSymbolTable().find(name);
    if (found == destination.getComdatSymbolTable().end() || found->second.getUsers().empty())
      return true;
    const Comdat &ours = found->second;
    auto eitherIs = [&](Comdat::SelectionKind kind) {
      return ours.getSelectionKind() == kind || theirs.getSelectionKind() == kind;
    };
    auto refuse = [&](const char *why) { return report(error, "the comdat `" + name + "` " + why); };
    if (ours.getSelectionKind() != theirs.getSelectionKind() &&
        !(eitherIs(Comdat::Any) && eitherIs(Comdat::Largest)))
      return refuse("has another kind in each module");
    if (eitherIs(Comdat::NoDeduplicate))
      return true;
    if (ours.getSelectionKind() != Comdat::Any || theirs.getSelectionKind() != Comdat::Any) {
      const GlobalVariable *own = leaderOf(destination, name), *their = leaderOf(source, name);
      if (!own || !their)
        return refuse("needs a variable of its name in each module");
      if (eitherIs(Comdat::ExactMatch) && own->getInitializer() != their->getInitializer())
        return refuse("has other contents in each module");
      if (eitherIs(Comdat::SameSize) && sizeOf(*own) != sizeOf(*their))
        return refuse("has another size in each module");
      if (eitherIs(Comdat::Largest) && sizeOf(*their) > sizeOf(*own)) {
        choices.displaced.insert(&ours);
        return true;
      }
    }
    lost.insert(&theirs);
    return true;
  }

  bool chooseSymbol(const GlobalValue &theirs) {
    const GlobalValue *ours = namesake(destination, theirs);
    bool isDefinedHere =
        ours && !ours->isDeclaration() && !choices.displaced.count(ours->getComdat());
    bool isOptional = theirs.hasLinkOnceLinkage() || theirs.hasAvailableExternallyLinkage();
    Fate &fate = choices.fates[&theirs];
    if (theirs.isDeclaration()) {
      fate = Fate::Left;
    } else if (theirs.hasAppendingLinkage() || (ours && ours->hasAppendingLinkage())) {
      fate = Fate::Taken;
      return !isDefinedHere || checkAppending(*ours, theirs);
    } else if (theirs.hasLocalLinkage()) {
      fate = Fate::TakenIfUsed;
    } else if (lost.count(theirs.getComdat())) {
      fate = isOptional && !isDefinedHere ? Fate::TakenIfUsed : Fate::Left;
    } else if (!isDefinedHere) {
      fate = isOptional && !ours ? Fate::TakenIfUsed : Fate::Taken;
    } else if (ours->hasAvailableExternallyLinkage() && theirs.hasAvailableExternallyLinkage()) {
      fate = Fate::TakenIfUsed;
    } else if (ours->hasExternalLinkage() && theirs.hasExternalLinkage()) {
      return report(error, "`" + theirs.getName() + "` is defined in both modules");
    } else {
      fate = beats(theirs, *ours) ? Fate::Taken : Fate::Left;
    }
    return true;
  }

  static int strengthOf(const GlobalValue &definition) {
    if (definition.hasAvailableExternallyLinkage())
      return 0;
    if (definition.hasLinkOnceLinkage())
      return 1;
    if (definition.hasWeakLinkage())
      return 2;
    return definition.hasCommonLinkage() ? 3 : 4;
  }

  bool beats(const GlobalValue &theirs, const GlobalValue &ours) const {
    if (theirs.hasCommonLinkage() && ours.hasCommonLinkage())
      return sizeOf(theirs) > sizeOf(ours);
    return strengthOf(theirs) > strengthOf(ours);
  }

  bool checkAppending(const GlobalValue &ours, const GlobalValue &theirs) {
    auto refuse = [&](const char *what) {
      return report(error, "the appending array `" + theirs.getName() + "` has another " + what +
                               " in each module");
    };
    if (ours.getLinkage() != theirs.getLinkage())
      return refuse("linkage");
    const auto &own = cast<GlobalVariable>(ours), &their = cast<GlobalVariable>(theirs);
    if (own.getValueType()->getArrayElementType() !=
        types.remapType(their.getValueType()->getArrayElementType()))
      return refuse("type of elements");
    if (own.isConstant() != their.isConstant())
      return refuse("mutability");
    if (own.getAlign() != their.getAlign())
      return refuse("alignment");
    if (own.getVisibility() != their.getVisibility())
      return refuse("visibility");
    if (own.hasGlobalUnnamedAddr() != their.hasGlobalUnnamedAddr())
      return refuse("kind of address");
    if (own.getSection() != their.getSection())
      return refuse("section");
    return own.getAddressSpace() == their.getAddressSpace() || refuse("address space");
  }

  const Module &destination, &source;
  ValueMapTypeRemapper &types;
  Choices &choices;
  LcSink error;
  // Of the source's comdats.
  SmallPtrSet<const Comdat *, 8> seen, lost;
};

} // namespace

bool choose(const Module &destination, const Module &source, ValueMapTypeRemapper &types,
            Choices &choices, LcSink error) {
  return Chooser(destination, source, types, choices, error).run();
}

} // namespace linking
