// What came in LLVM 17, and the typed pointers that went with it.

#include "../shim.h"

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
