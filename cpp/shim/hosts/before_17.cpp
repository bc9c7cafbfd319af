// What came in LLVM 17, and the typed pointers that went with it.

#include "../shim.h"

#include "llvm-c/Analysis.h"
#include "llvm-c/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

namespace {

bool hasTypedPointers(LLVMContext &context) { return context.supportsTypedPointers(); }

Type *pointeeOf(const char *function, Value *pointer) {
  Type *type = pointer->getType()->getScalarType();
  if (type->isOpaquePointerTy())
    lc_stop(function, "an opaque pointer has no pointee; call the function whose name ends in 2");
  return type->getNonOpaquePointerElementType();
}

std::unique_ptr<LLVMContext> newTypedContext() {
  auto context = std::make_unique<LLVMContext>();
  compat::choosePointers(*context, false);
  return context;
}

// Until its builder is finalised, a subprogram has a temporary list of the nodes that it retains,
// which the verifier rejects. From 17 it has none.
template <typename Functions, typename Verify>
LLVMBool verifyUnfinished(Functions &&functions, Verify verify) {
  constexpr unsigned retainedNodes = 7;
  SmallVector<std::pair<DISubprogram *, MDNode *>, 8> hidden;
  for (Function &function : functions) {
    DISubprogram *scope = function.getSubprogram();
    auto *list = scope ? dyn_cast_or_null<MDNode>(scope->getRawRetainedNodes()) : nullptr;
    if (list && list->isTemporary()) {
      hidden.emplace_back(scope, list);
      scope->replaceOperandWith(retainedNodes, nullptr);
    }
  }
  LLVMBool failed = verify();
  for (auto [scope, list] : hidden)
    scope->replaceOperandWith(retainedNodes, list);
  return failed;
}

// Many functions use the global context without asking for it.
__attribute__((constructor)) void typeGlobalContext() {
  if (guest() < 15)
    compat::choosePointers(*unwrap(LLVMGetGlobalContext()), false);
}

} // namespace

EXPORT LLVMContext *SHIM(LLVMContextCreate, <15)() { return newTypedContext().release(); }

EXPORT orc::ThreadSafeContext *SHIM(LLVMOrcCreateNewThreadSafeContext, <15)() {
  return new orc::ThreadSafeContext(newTypedContext());
}

EXPORT LLVMBool SHIM(LLVMVerifyFunction)(Function *function, LLVMVerifierFailureAction action) {
  return verifyUnfinished(make_range(function, function + 1),
                          [=] { return ORIGINAL(LLVMVerifyFunction)(wrap(function), action); });
}

EXPORT LLVMBool SHIM(LLVMVerifyModule)(Module *module, LLVMVerifierFailureAction action,
                                       char **message) {
  return verifyUnfinished(
      *module, [=] { return ORIGINAL(LLVMVerifyModule)(wrap(module), action, message); });
}

EXPORT Type *SHIM(LLVMArrayType2)(Type *element, uint64_t length) {
  return ArrayType::get(element, length);
}

EXPORT Constant *SHIM(LLVMConstArray2)(Type *element, Constant **elements, uint64_t length) {
  return ConstantArray::get(ArrayType::get(element, length), {elements, size_t(length)});
}

EXPORT uint64_t SHIM(LLVMGetArrayLength2)(ArrayType *type) { return type->getNumElements(); }
EXPORT uint16_t SHIM(LLVMGetDINodeTag)(DINode *node) { return node->getTag(); }

EXPORT Value *SHIM(LLVMIsAValueAsMetadata)(Value *value) {
  auto *wrapper = dyn_cast_or_null<MetadataAsValue>(value);
  return wrapper && isa<ValueAsMetadata>(wrapper->getMetadata()) ? value : nullptr;
}

EXPORT LLVMErrorRef SHIM(LLVMOrcObjectLayerAddObjectFileWithRT)(orc::ObjectLayer *layer,
                                                                orc::ResourceTracker *tracker,
                                                                MemoryBuffer *object) {
  return wrap(layer->add(orc::ResourceTrackerSP(tracker), std::unique_ptr<MemoryBuffer>(object)));
}

// From 17, code finds the symbols of the process unless the JIT has others of those names.
EXPORT LLVMErrorRef SHIM(LLVMOrcCreateLLJIT)(LLVMOrcLLJITRef *out, LLVMOrcLLJITBuilderRef builder) {
  if (LLVMErrorRef error = ORIGINAL(LLVMOrcCreateLLJIT)(out, builder))
    return error;
  auto *jit = reinterpret_cast<orc::LLJIT *>(*out);
  orc::JITDylib &process = jit->getExecutionSession().createBareJITDylib("<Process Symbols>");
  process.addGenerator(cantFail(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess(
      jit->getDataLayout().getGlobalPrefix())));
  jit->getMainJITDylib().addToLinkOrder(process);
  return nullptr;
}
