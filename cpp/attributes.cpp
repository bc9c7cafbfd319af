// Attributes of functions and calls, by the names that they have on the oldest host.

#include "bridge.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/SourceMgr.h"

static AttributeList attributesOf(LLVMValueRef holder) {
  auto *function = dyn_cast<Function>(unwrap(holder));
  AttributeList list =
      function ? function->getAttributes() : unwrap<CallBase>(holder)->getAttributes();
  return compat::withDenormalStrings(unwrap(holder)->getContext(), list);
}

static void setAttributesOf(LLVMValueRef holder, AttributeList list) {
  if (auto *function = dyn_cast<Function>(unwrap(holder)))
    function->setAttributes(compat::withHostsDenormals(function->getContext(), list));
  else
    unwrap<CallBase>(holder)->setAttributes(list);
}

static unsigned indexOf(uint32_t place) {
  switch (place) {
  case LC_PLACE_FUNCTION: return AttributeList::FunctionIndex;
  case LC_PLACE_RETURN: return AttributeList::ReturnIndex;
  default: return AttributeList::FirstArgIndex + place - LC_PLACE_FIRST_PARAM;
  }
}

static bool canStand(Attribute::AttrKind kind, uint32_t place, Type *type) {
  if (place == LC_PLACE_FUNCTION)
    return Attribute::canUseAsFnAttr(kind);
  bool placed = place == LC_PLACE_RETURN ? Attribute::canUseAsRetAttr(kind)
                                         : Attribute::canUseAsParamAttr(kind);
  return placed && !type->isVoidTy() && compat::fitsType(kind, type);
}

static AttributeList without(LLVMValueRef holder, uint32_t place, const LcAttribute *unwanted) {
  AttributeMask mask;
  if (unwanted->is_string)
    mask.addAttribute(view(unwanted->name));
  else
    mask.addAttribute(compat::attributeKind(view(unwanted->name)));
  LLVMContext &context = unwrap(holder)->getContext();
  return attributesOf(holder).removeAttributesAtIndex(context, indexOf(place), mask);
}

bool lc_attribute_add(LLVMValueRef holder, uint32_t place, LLVMTypeRef type,
                      const LcAttribute *wanted) {
  LLVMContext &context = unwrap(holder)->getContext();
  Attribute attribute;
  if (wanted->is_string) {
    attribute = Attribute::get(context, view(wanted->name), view(wanted->text));
  } else {
    Attribute::AttrKind kind = compat::attributeKind(view(wanted->name));
    if (kind == Attribute::None || !canStand(kind, place, unwrap(type)))
      return false;
    attribute = wanted->type     ? Attribute::get(context, kind, unwrap(wanted->type))
                : wanted->number ? Attribute::get(context, kind, wanted->number)
                                 : compat::plainAttribute(context, kind);
  }
  AttributeList list = without(holder, place, wanted);
  setAttributesOf(holder, list.addAttributeAtIndex(context, indexOf(place), attribute));
  return true;
}

bool lc_attribute_get(LLVMValueRef holder, uint32_t place, LcAttribute *wanted) {
  AttributeSet set = attributesOf(holder).getAttributes(indexOf(place));
  StringRef name = view(wanted->name);
  Attribute found = wanted->is_string ? set.getAttribute(name)
                                      : set.getAttribute(compat::attributeKind(name));
  if (!found.isValid() || compat::isWeakerThanItsName(found))
    return false;
  if (found.isStringAttribute())
    wanted->text = borrow(found.getValueAsString());
  else if (found.isTypeAttribute())
    wanted->type = wrap(found.getValueAsType());
  else if (found.isIntAttribute())
    wanted->number = found.getValueAsInt();
  return true;
}

bool lc_attribute_string_at(LLVMValueRef holder, uint32_t place, size_t index, LcAttribute *found) {
  for (Attribute attribute : attributesOf(holder).getAttributes(indexOf(place)))
    if (attribute.isStringAttribute() && index-- == 0) {
      found->name = borrow(attribute.getKindAsString());
      found->text = borrow(attribute.getValueAsString());
      return true;
    }
  return false;
}

bool lc_attribute_named_at(LLVMValueRef holder, uint32_t place, size_t index, LcAttribute *found,
                           LcSink text) {
  for (Attribute attribute : attributesOf(holder).getAttributes(indexOf(place)))
    if (!attribute.isStringAttribute() && index-- == 0) {
      found->name = borrow(Attribute::getNameFromAttrKind(attribute.getKindAsEnum()));
      if (attribute.isTypeAttribute())
        found->type = wrap(attribute.getValueAsType());
      else
        put(text, attribute.getAsString());
      return true;
    }
  return false;
}

// Each release encodes the values in its own way, which its parser knows.
bool lc_attribute_add_text(LLVMValueRef holder, uint32_t place, LcStr text) {
  LLVMContext &context = unwrap(holder)->getContext();
  bool isWhole = place == LC_PLACE_FUNCTION, discardsNames = context.shouldDiscardValueNames();
  std::string declaration = isWhole ? ("declare void @f() " + view(text)).str()
                                    : ("declare void @f(i8 " + view(text) + ")").str();
  SMDiagnostic problem;
  context.setDiscardValueNames(false);
  std::unique_ptr<Module> parsed = parseAssemblyString(declaration, problem, context);
  context.setDiscardValueNames(discardsNames);
  if (!parsed)
    return false;
  AttributeList read = parsed->begin()->getAttributes();
  AttrBuilder added(context, isWhole ? read.getFnAttrs() : read.getParamAttrs(0));
  setAttributesOf(holder, attributesOf(holder).addAttributesAtIndex(context, indexOf(place), added));
  return true;
}

void lc_attribute_remove(LLVMValueRef holder, uint32_t place, const LcAttribute *unwanted) {
  setAttributesOf(holder, without(holder, place, unwanted));
}

uint32_t lc_memory_get(LLVMValueRef holder) { return compat::memoryEffects(attributesOf(holder)); }

void lc_memory_set(LLVMValueRef holder, uint32_t effects) {
  LLVMContext &context = unwrap(holder)->getContext();
  setAttributesOf(holder, compat::withMemoryEffects(context, attributesOf(holder), effects));
}
