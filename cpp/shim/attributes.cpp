// Attributes, with the guest's numbers and forms.
//
// An attribute that the host lacks, or spells otherwise, is made as a *stand-in*: a string
// attribute that no LLVM gives a meaning. Adding it to a function puts the host's form there if it
// has one. If not, it is a hint, and the stand-in itself stays so that it reads back.

#include "shim.h"

#include "attribute_names.h"

namespace {

constexpr StringLiteral standInPrefix = "llvm-compat.";

// The guest's names by their numbers; 0 is no attribute.
ArrayRef<StringRef> guestAttributeNames() {
  static const auto &names = *[] {
    auto *names = new std::vector<StringRef>(1);
    for (const AttributeName &row : attributeNames)
      if (row.first <= guest() && guest() <= row.last)
        names->push_back(row.name);
    return names;
  }();
  return names;
}

StringRef guestAttributeName(unsigned kind) {
  return kind < guestAttributeNames().size() ? guestAttributeNames()[kind] : "";
}

unsigned guestAttributeKind(StringRef name) {
  ArrayRef<StringRef> names = guestAttributeNames();
  return (find(names, name) - names.begin()) % names.size();
}

Attribute::AttrKind hostAttributeKind(StringRef name) {
  return Attribute::getAttrKindFromName(name);
}

Attribute standIn(LLVMContext &context, StringRef name, StringRef value) {
  return Attribute::get(context, (standInPrefix + name).str(), value);
}

bool isStandIn(Attribute attribute) {
  return attribute.isStringAttribute() && hasPrefix(attribute.getKindAsString(), standInPrefix);
}

// Empty for the user's string attributes.
StringRef nameOf(Attribute attribute) {
  if (isStandIn(attribute))
    return attribute.getKindAsString().drop_front(standInPrefix.size());
  if (!attribute.isValid() || attribute.isStringAttribute())
    return "";
  return Attribute::getNameFromAttrKind(attribute.getKindAsEnum());
}

uint64_t numberIn(Attribute attribute) {
  uint64_t number = 0;
  if (isStandIn(attribute))
    attribute.getValueAsString().getAsInteger(10, number);
  else if (attribute.isIntAttribute())
    number = attribute.getValueAsInt();
  return number;
}

// What a function may do to each kind of memory: 1 is to read, 2 to write.
struct Effects {
  unsigned arguments = 3, inaccessible = 3, errorNumber = 3, other = 3;

  // `memory` has two bits for each kind. errno is one from 21, and two of the target's from 22.
  static Effects decode(uint64_t bits, unsigned release) {
    auto field = [=](unsigned index) { return unsigned(bits >> 2 * index & 3); };
    Effects effects{field(0), field(1), field(2), field(release < 21 ? 2 : 3)};
    effects.inaccessible |= (field(4) | field(5)) & ~effects.other;
    return effects;
  }

  uint64_t encode(unsigned release) const {
    unsigned bits = arguments | inaccessible << 2;
    if (release < 21)
      return bits | (errorNumber | other) << 4;
    bits |= errorNumber << 4 | other << 6;
    return release < 22 ? bits : bits | other << 8 | other << 10;
  }

  Effects operator&(Effects that) const {
    return {arguments & that.arguments, inaccessible & that.inaccessible,
            errorNumber & that.errorNumber, other & that.other};
  }
  bool isWithin(Effects that) const { return (*this & that).encode(21) == encode(21); }
};

// The attributes of a function before 16. In each group, the first that holds is the one to write.
struct OldEffect {
  const char *name;
  Effects allowed;
};
constexpr OldEffect oldAccesses[] = {
    {"readnone", {0, 0, 0, 0}}, {"readonly", {1, 1, 1, 1}}, {"writeonly", {2, 2, 2, 2}}};
constexpr OldEffect oldPlaces[] = {{"argmemonly", {3, 0, 0, 0}},
                                   {"inaccessiblememonly", {0, 3, 0, 0}},
                                   {"inaccessiblemem_or_argmemonly", {3, 3, 0, 0}}};

bool encodesEffectsAlike() {
  return guest() >= 16 && host >= 16 && Effects().encode(guest()) == Effects().encode(host);
}

// Gives false for an attribute that says nothing about a function's effects.
bool readEffects(Attribute attribute, unsigned release, Effects &effects) {
  StringRef name = nameOf(attribute);
  if (name == "memory") {
    effects = effects & Effects::decode(numberIn(attribute), release);
    return true;
  }
  for (const OldEffect &old : concat<const OldEffect>(oldAccesses, oldPlaces))
    if (release < 16 && name == old.name) {
      effects = effects & old.allowed;
      return true;
    }
  return false;
}

// Calls `write` with the name and the value of each attribute that a release has for the effects.
template <typename Write> void writeEffects(Effects effects, unsigned release, Write write) {
  if (release >= 16) {
    if (!Effects().isWithin(effects))
      write("memory", effects.encode(release));
    return;
  }
  auto holds = [=](const OldEffect &old) { return effects.isWithin(old.allowed); };
  const OldEffect *access = find_if(oldAccesses, holds), *place = find_if(oldPlaces, holds);
  if (access != std::end(oldAccesses))
    write(access->name, 0);
  if (place != std::end(oldPlaces) && access != oldAccesses)
    write(place->name, 0);
}

// An attribute that came to have a number, and the number that says what it said without.
struct NumberedAttribute {
  const char *name;
  unsigned release;
  uint64_t plain;

  uint64_t plainIn(unsigned side) const { return side < release ? 0 : plain; }
};
constexpr NumberedAttribute numberedAttributes[] = {{"uwtable", 15, uint64_t(UWTableKind::Default)},
                                                    {"dead_on_return", 23, UINT64_MAX}};

// Null unless it has a number in just one of guest and host.
const NumberedAttribute *gainedNumber(StringRef name) {
  for (const NumberedAttribute &row : numberedAttributes)
    if (name == row.name && (guest() < row.release) != (host < row.release) &&
        hostAttributeKind(name) != Attribute::None)
      return &row;
  return nullptr;
}

Attribute guestAttribute(LLVMContext &context, StringRef name, uint64_t value) {
  Attribute::AttrKind kind = hostAttributeKind(name);
  bool differs = (name == "memory" && !encodesEffectsAlike()) || gainedNumber(name);
  if (!name.empty() && (kind == Attribute::None || differs))
    return standIn(context, name, std::to_string(value));
  return Attribute::get(context, kind, value);
}

// The attributes of a function, its result or a parameter, as the guest would have them.
SmallVector<Attribute, 8> guestView(LLVMContext &context, AttributeList list, unsigned index) {
  SmallVector<Attribute, 8> view;
  auto write = [&](StringRef name, uint64_t value) {
    view.push_back(guestAttribute(context, name, value));
  };
  bool convertsEffects = index == AttributeList::FunctionIndex && !encodesEffectsAlike();
  Effects effects;
  for (Attribute attribute : list.getAttributes(index)) {
    StringRef name = nameOf(attribute);
    if (convertsEffects && readEffects(attribute, host, effects))
      continue;
    if (name == "captures" && numberIn(attribute) == 0 && guest() < 21 && host >= 21)
      write("nocapture", 0);
    else if (name == "nocapture" && guest() >= 21)
      write("captures", 0);
    else if (auto *row = gainedNumber(name); row && !isStandIn(attribute))
      write(name, row->plainIn(guest()));
    else if (name.empty() || guestAttributeKind(name) != 0)
      view.push_back(attribute);
  }
  if (convertsEffects)
    writeEffects(effects, guest(), write);
  // By number, and the user's strings last.
  auto rank = [](Attribute attribute) { return guestAttributeKind(nameOf(attribute)) - 1; };
  stable_sort(view, [&](Attribute left, Attribute right) { return rank(left) < rank(right); });
  return view;
}

// Puts `added`, if it is valid, in place of the guest's attribute `name`.
AttributeList replaced(LLVMContext &context, AttributeList list, unsigned index, StringRef name,
                       Attribute added) {
  AttrBuilder set(context, list.getAttributes(index));
  auto add = [&](StringRef name, uint64_t value) {
    set.addAttribute(Attribute::get(context, hostAttributeKind(name), value));
  };
  auto remove = [&](StringRef name) {
    set.removeAttribute((standInPrefix + name).str());
    if (hostAttributeKind(name) != Attribute::None)
      set.removeAttribute(hostAttributeKind(name));
  };

  Effects effects;
  bool isEffect = readEffects(guestAttribute(context, name, 0), guest(), effects);
  if (isEffect && index == AttributeList::FunctionIndex && !encodesEffectsAlike()) {
    for (Attribute old : list.getAttributes(index))
      if (readEffects(old, host, effects))
        remove(nameOf(old));
    effects = Effects();
    for (Attribute kept : guestView(context, list, index))
      if (nameOf(kept) != name)
        readEffects(kept, guest(), effects);
    readEffects(added, guest(), effects);
    writeEffects(effects, host, add);
  } else {
    const char *uncaptured = host < 21 ? "nocapture" : "captures";
    bool capturesDiffer =
        name == (host < 21 ? "captures" : "nocapture") && (guest() < 21) != (host < 21);
    remove(name);
    if (capturesDiffer)
      remove(uncaptured);
    if (added.isValid() && capturesDiffer && numberIn(added) == 0)
      add(uncaptured, 0);
    else if (auto *row = gainedNumber(name);
             added.isValid() && row && (guest() < host || numberIn(added) == row->plain))
      add(name, row->plainIn(host));
    else if (added.isValid())
      set.addAttribute(added);
  }
  return list.removeAttributesAtIndex(context, index).addAttributesAtIndex(context, index, set);
}

// Only the arguments of a call can be in other places than the guest thinks.
bool mapIndex(Function &, unsigned &) { return true; }
bool mapIndex(CallBase &call, unsigned &index) { return mapCallAttribute(call, index); }

template <typename Owner> SmallVector<Attribute, 8> attributesOf(Owner *owner, unsigned index) {
  if (!mapIndex(*owner, index))
    return {};
  LLVMContext &context = owner->getContext();
  AttributeList list = owner->getAttributes();
  return guestView(context, guest() < 23 ? compat::withDenormalStrings(context, list) : list,
                   index);
}

template <typename Owner> void listAttributes(Owner *owner, unsigned index, LLVMAttributeRef *out) {
  for (Attribute attribute : attributesOf(owner, index))
    *out++ = wrap(attribute);
}

template <typename Owner>
LLVMAttributeRef findAttribute(Owner *owner, unsigned index, unsigned kind) {
  for (Attribute attribute : attributesOf(owner, index))
    if (kind != 0 && nameOf(attribute) == guestAttributeName(kind))
      return wrap(attribute);
  return nullptr;
}

template <typename Owner> void addAttribute(Owner *owner, unsigned index, Attribute added) {
  LLVMContext &context = owner->getContext();
  if (!mapIndex(*owner, index))
    return;
  if (nameOf(added).empty() || guestAttributeKind(nameOf(added)) == 0)
    owner->addAttributeAtIndex(index, added);
  else
    owner->setAttributes(replaced(context, owner->getAttributes(), index, nameOf(added), added));
}

template <typename Owner> void removeAttribute(Owner *owner, unsigned index, unsigned kind) {
  StringRef name = guestAttributeName(kind);
  if (findAttribute(owner, index, kind) && mapIndex(*owner, index))
    owner->setAttributes(replaced(owner->getContext(), owner->getAttributes(), index, name, {}));
}

} // namespace

EXPORT unsigned SHIM(LLVMGetEnumAttributeKindForName)(const char *name, size_t length) {
  return guestAttributeKind({name, length});
}

EXPORT unsigned SHIM(LLVMGetLastEnumAttributeKind)() { return guestAttributeNames().size(); }

EXPORT LLVMAttributeRef SHIM(LLVMCreateEnumAttribute)(LLVMContext *context, unsigned kind,
                                                      uint64_t value) {
  StringRef name = guestAttributeName(kind);
  if (name == "hybrid_patchable" && host < 19)
    lc_stop("LLVMCreateEnumAttribute", "the host has no `hybrid_patchable`");
  // Those with no number come first. Old hosts take a stray one for another attribute.
  return wrap(guestAttribute(*context, name, kind < guestAttributeKind("byref") ? 0 : value));
}

EXPORT LLVMAttributeRef SHIM(LLVMCreateTypeAttribute)(LLVMContext *context, unsigned kind,
                                                      Type *type) {
  return wrap(Attribute::get(*context, hostAttributeKind(guestAttributeName(kind)), type));
}

EXPORT unsigned SHIM(LLVMGetEnumAttributeKind)(LLVMAttributeRef attribute) {
  return guestAttributeKind(nameOf(unwrap(attribute)));
}

EXPORT uint64_t SHIM(LLVMGetEnumAttributeValue)(LLVMAttributeRef attribute) {
  return numberIn(unwrap(attribute));
}

EXPORT LLVMBool SHIM(LLVMIsEnumAttribute)(LLVMAttributeRef handle) {
  Attribute attribute = unwrap(handle);
  if (isStandIn(attribute))
    return nameOf(attribute) != "range";
  return attribute.isEnumAttribute() || attribute.isIntAttribute();
}

EXPORT LLVMBool SHIM(LLVMIsStringAttribute)(LLVMAttributeRef attribute) {
  return unwrap(attribute).isStringAttribute() && !isStandIn(unwrap(attribute));
}

EXPORT void SHIM(LLVMAddAttributeAtIndex)(Function *function, unsigned index,
                                          LLVMAttributeRef attribute) {
  addAttribute(function, index, unwrap(attribute));
}

EXPORT void SHIM(LLVMAddCallSiteAttribute)(CallBase *call, unsigned index,
                                           LLVMAttributeRef attribute) {
  addAttribute(call, index, unwrap(attribute));
  noteCallAttribute(*call, index, unwrap(attribute));
}

EXPORT unsigned SHIM(LLVMGetAttributeCountAtIndex)(Function *function, unsigned index) {
  return attributesOf(function, index).size();
}

EXPORT unsigned SHIM(LLVMGetCallSiteAttributeCount)(CallBase *call, unsigned index) {
  return attributesOf(call, index).size();
}

EXPORT void SHIM(LLVMGetAttributesAtIndex)(Function *function, unsigned index,
                                           LLVMAttributeRef *out) {
  listAttributes(function, index, out);
}

EXPORT void SHIM(LLVMGetCallSiteAttributes)(CallBase *call, unsigned index, LLVMAttributeRef *out) {
  listAttributes(call, index, out);
}

EXPORT LLVMAttributeRef SHIM(LLVMGetEnumAttributeAtIndex)(Function *function, unsigned index,
                                                          unsigned kind) {
  return findAttribute(function, index, kind);
}

EXPORT LLVMAttributeRef SHIM(LLVMGetCallSiteEnumAttribute)(CallBase *call, unsigned index,
                                                           unsigned kind) {
  return findAttribute(call, index, kind);
}

EXPORT void SHIM(LLVMRemoveEnumAttributeAtIndex)(Function *function, unsigned index,
                                                 unsigned kind) {
  removeAttribute(function, index, kind);
}

EXPORT void SHIM(LLVMRemoveCallSiteEnumAttribute)(CallBase *call, unsigned index, unsigned kind) {
  removeAttribute(call, index, kind);
}
