#include "driver.h"

using Attribute = LLVMAttributeRef;
constexpr unsigned onFunction = LLVMAttributeFunctionIndex;

static Attribute attribute(const char *name, uint64_t value = 0) {
  return LLVMCreateEnumAttribute(context, attributeKind(name), value);
}

static string attributesOf(Value owner, unsigned index) {
  bool isCall = LLVMIsACallInst(owner);
  std::vector<Attribute> all(isCall ? LLVMGetCallSiteAttributeCount(owner, index)
                                    : LLVMGetAttributeCountAtIndex(owner, index));
  if (isCall)
    LLVMGetCallSiteAttributes(owner, index, all.data());
  else
    LLVMGetAttributesAtIndex(owner, index, all.data());
  string text;
  for (Attribute one : all)
    text += describe(one) + "; ";
  return text;
}

// The guest's own list of attributes.
static const char *const names[] = {
#define GET_ATTR_NAMES
#define ATTRIBUTE_ENUM(kind, name) #name,
#include <llvm/IR/Attributes.inc>
};

CASE(attributeNumbers) {
  SHOW(LLVMGetLastEnumAttributeKind());
  for (const char *name : names)
    show(name, describe(attributeKind(name)));
  for (const char *name : {"nocapture", "captures", "memory", "argmemonly", "range", "", "nothing"})
    show(name, describe(attributeKind(name)));
}

CASE(everyPlainAttributeReadsBack) {
  for (unsigned kind = 1; kind < attributeKind("byref"); ++kind) {
    if (kind == attributeKind("hybrid_patchable"))
      continue;
    Value function = LLVMAddFunction(module, "", functionType(none, {ptr}));
    for (unsigned index : {onFunction, 1u}) {
      LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(context, kind, 0));
      // From 16 these are for parameters only.
      if (index == 1 || (kind != attributeKind("readnone") && kind != attributeKind("readonly") &&
                         kind != attributeKind("writeonly")))
        SHOW(LLVMGetEnumAttributeAtIndex(function, index, kind));
      LLVMRemoveEnumAttributeAtIndex(function, index, kind);
    }
    SHOW(attributesOf(function, 1));
  }
}

CASE(attributesOfCalls) {
  Value function = define("f", none, {ptr, ptr}), p = LLVMGetParam(function, 0);
  Value site = call(function, {p, p});
  LLVMBuildRetVoid(builder);
  LLVMAddCallSiteAttribute(site, 1, attribute("nonnull"));
  LLVMAddCallSiteAttribute(site, 1, attribute("dereferenceable", 24));
  LLVMAddCallSiteAttribute(site, 1, LLVMCreateStringAttribute(context, TEXT("own"), TEXT("x")));
  LLVMAddCallSiteAttribute(site, 2, LLVMCreateTypeAttribute(context, attributeKind("byval"), i8));
  LLVMSetInstrParamAlignment(site, 2, 16);
  SHOW(attributesOf(site, 1));
  SHOW(attributesOf(site, 2));
  SHOW(LLVMGetCallSiteEnumAttribute(site, 1, attributeKind("dereferenceable")));
  LLVMRemoveCallSiteEnumAttribute(site, 1, attributeKind("nonnull"));
  SHOW(attributesOf(site, 1));
  SHOW(isValid());
}

CASE(attributesThatChangedForm) {
  Value function = LLVMAddFunction(module, "f", functionType(none, {ptr, ptr}));
  LLVMAddAttributeAtIndex(function, 1, attribute(GUEST < 21 ? "nocapture" : "captures"));
  LLVMAddAttributeAtIndex(function, onFunction, attribute("uwtable", GUEST < 15 ? 0 : 2));
#if GUEST < 16
  LLVMAddAttributeAtIndex(function, onFunction, attribute("readonly"));
  LLVMAddAttributeAtIndex(function, onFunction, attribute("argmemonly"));
#else
  LLVMAddAttributeAtIndex(function, onFunction, attribute("memory", 1));
#endif
#if GUEST >= 21
  LLVMAddAttributeAtIndex(function, 2, attribute("dead_on_return", GUEST < 23 ? 0 : UINT64_MAX));
#endif
  for (unsigned index : {onFunction, 1u, 2u})
    SHOW(attributesOf(function, index));
  SHOW(isValid());
  string text = printed();
  SHOW(contains(text, "nocapture") || contains(text, "captures(none)"));
  SHOW(contains(text, "argmemonly readonly") || contains(text, "memory(argmem: read)"));
  SHOW(contains(text, "uwtable"));
}

CASE(attributesOfReadModules) {
  parse("declare void @f(PTR nocapture readonly, PTR noalias) readnone nounwind\n"
        "declare void @g() inaccessiblememonly writeonly uwtable");
  for (const char *name : {"f", "g"})
    for (unsigned index : {onFunction, 1u, 2u})
      SHOW(attributesOf(LLVMGetNamedFunction(module, name), index));
}

#if GUEST >= 19
CASE(rangeAttribute) {
  Value function = LLVMAddFunction(module, "f", functionType(i32, {}));
  uint64_t lower = 1, upper = 9;
  Attribute range =
      LLVMCreateConstantRangeAttribute(context, attributeKind("range"), 32, &lower, &upper);
  LLVMAddAttributeAtIndex(function, 0, range);
  SHOW(attributesOf(function, 0));
  SHOW(isValid());
}

CASE(attributeThatChangesSymbols, 19) { SHOW(attribute("hybrid_patchable")); }
#endif

CASE(subnormalModesReachTheBackEnd) {
  Value function = define("f", f32, {f32}), x = LLVMGetParam(function, 0);
  LLVMBuildRet(builder, LLVMBuildFMul(builder, x, x, ""));
#if GUEST >= 23
  Attribute mode = LLVMCreateDenormalFPEnvAttribute(
      context, LLVMDenormalModeKindIEEE, LLVMDenormalModeKindIEEE, LLVMDenormalModeKindPreserveSign,
      LLVMDenormalModeKindPreserveSign);
#else
  Attribute mode = LLVMCreateStringAttribute(context, TEXT("denormal-fp-math-f32"),
                                             TEXT("preserve-sign,preserve-sign"));
#endif
  LLVMAddAttributeAtIndex(function, onFunction, mode);
  SHOW(attributesOf(function, onFunction));
  SHOW(contains(assembly(machineFor("nvptx64-nvidia-cuda")), ".ftz.f32"));
}

#if GUEST >= 16
CASE(strayNumber) { SHOW(attribute("noinline", 1)); }
#endif

CASE(branchProtection) {
  Value function = define("f", none);
  LLVMBuildRetVoid(builder);
#if GUEST < 19
  for (string flag :
       {"branch-target-enforcement", "sign-return-address", "sign-return-address-all"})
    LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorError, flag.data(), flag.size(),
                      LLVMValueAsMetadata(integer(i32, 1)));
  LLVMAddTargetDependentFunctionAttr(define("g", none), "sign-return-address", "none");
  LLVMBuildRetVoid(builder);
#else
  LLVMAddTargetDependentFunctionAttr(function, "branch-target-enforcement", "");
#endif
  string code = assembly(machineFor("aarch64-unknown-linux-gnu"));
  SHOW(contains(code, "hint\t#34") || contains(code, "bti")),
      SHOW(contains(code, "hint\t#25") || contains(code, "paciasp"));
}
