// What came in LLVM 21.

#include "../shim.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/ThreadSafeModule.h"

namespace {

// The host's back end reads the annotations itself, but from 20 it wants a kernel's convention.
void upgradeKernelAnnotations(Module &module) {
  NamedMDNode *annotations = module.getNamedMetadata("nvvm.annotations");
  if (!annotations || host < 20)
    return;
  for (MDNode *node : annotations->operands())
    for (unsigned key = 1; key + 1 < node->getNumOperands(); key += 2) {
      auto *function = mdconst::dyn_extract_or_null<Function>(node->getOperand(0));
      auto *name = dyn_cast_or_null<MDString>(node->getOperand(key));
      auto *value = mdconst::dyn_extract_or_null<ConstantInt>(node->getOperand(key + 1));
      if (function && name && value && name->getString() == "kernel" && !value->isZero())
        function->setCallingConv(CallingConv::PTX_Kernel);
    }
}

PointerUnion<DIExpression *, DIVariable *> computed(Metadata *node) {
  if (auto *variable = dyn_cast_or_null<DIVariable>(node))
    return variable;
  return cast_or_null<DIExpression>(node);
}

} // namespace

EXPORT Constant *SHIM(LLVMConstDataArray)(Type *element, const char *data, size_t size) {
  return ConstantDataArray::getRaw({data, size}, size * 8 / element->getScalarSizeInBits(),
                                   element);
}

EXPORT const char *SHIM(LLVMGetRawDataValues)(ConstantDataSequential *constant, size_t *size) {
  *size = constant->getRawDataValues().size();
  return constant->getRawDataValues().data();
}

// Debug info

EXPORT Metadata *SHIM(LLVMDIBuilderCreateDynamicArrayType)(
    DIBuilder *builder, DIScope *, const char *, size_t, unsigned, DIFile *, uint64_t size,
    uint32_t alignment, DIType *element, Metadata **subscripts, unsigned count, Metadata *data,
    Metadata *associated, Metadata *allocated, Metadata *rank, Metadata *) {
  return builder->createArrayType(size, alignment, element,
                                  builder->getOrCreateArray({subscripts, count}), computed(data),
                                  computed(associated), computed(allocated), computed(rank));
}

EXPORT Metadata *SHIM(LLVMDIBuilderCreateEnumeratorOfArbitraryPrecision)(
    DIBuilder *builder, const char *name, size_t length, uint64_t bits, const uint64_t *words,
    LLVMBool isUnsigned) {
  return builder->createEnumerator({name, length}, APSInt(wideNumber(bits, words), isUnsigned));
}

EXPORT Metadata *SHIM(LLVMDIBuilderCreateSetType)(DIBuilder *builder, DIScope *scope,
                                                  const char *name, size_t length, DIFile *file,
                                                  unsigned line, uint64_t size, uint32_t alignment,
                                                  DIType *base) {
  return builder->createSetType(scope, {name, length}, file, line, size, alignment, base);
}

// The bounds are lost.
EXPORT Metadata *SHIM(LLVMDIBuilderCreateSubrangeType)(DIBuilder *builder, DIScope *scope,
                                                       const char *name, size_t length,
                                                       unsigned line, DIFile *file, uint64_t,
                                                       uint32_t alignment, unsigned, DIType *base) {
  return builder->createTypedef(base, {name, length}, file, line, scope, alignment);
}

EXPORT void SHIM(LLVMDISubprogramReplaceType)(DISubprogram *subprogram, DISubroutineType *type) {
  constexpr unsigned typeOperand = 4;
  subprogram->replaceOperandWith(typeOperand, type);
}

EXPORT void SHIM(LLVMReplaceArrays)(DIBuilder *builder, DICompositeType **type, Metadata **elements,
                                    unsigned count) {
  builder->replaceArrays(*type, builder->getOrCreateArray({elements, count}));
}

// ORC

EXPORT orc::ThreadSafeContext *
SHIM(LLVMOrcCreateNewThreadSafeContextFromLLVMContext)(LLVMContext *context) {
  return new orc::ThreadSafeContext(std::unique_ptr<LLVMContext>(context));
}

// LLVM 17 to 20 declare it, but do not define it. Earlier guests also pass a triple, which matters
// only for a universal archive of Apple's.
EXPORT LLVMErrorRef SHIM(LLVMOrcCreateStaticLibrarySearchGeneratorForPath, <17, >=21)(
    orc::DefinitionGenerator **out, orc::ObjectLayer *layer, const char *path) {
  auto generator = orc::StaticLibraryDefinitionGenerator::Load(*layer, path);
  *out = generator ? generator->release() : nullptr;
  return wrap(generator.takeError());
}
