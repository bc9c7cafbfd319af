// Metadata, without the `MetadataAsValue` wrappers of the C API, which edits can free.

#include "bridge.h"

#include "llvm/IR/InstIterator.h"

uint32_t lc_metadata_class(LLVMMetadataRef raw) {
  const Metadata *metadata = unwrap(raw);
  if (isa<MDString>(metadata))
    return LC_METADATA_STRING;
  if (isa<ConstantAsMetadata>(metadata))
    return LC_METADATA_CONSTANT;
  return isa<MDTuple>(metadata) ? LC_METADATA_TUPLE : LC_METADATA_OTHER;
}

LcStr lc_metadata_string(LLVMMetadataRef string) {
  return borrow(unwrap<MDString>(string)->getString());
}

LLVMValueRef lc_metadata_constant(LLVMMetadataRef constant) {
  return wrap(unwrap<ConstantAsMetadata>(constant)->getValue());
}

uint32_t lc_tuple_len(LLVMMetadataRef tuple) { return unwrap<MDNode>(tuple)->getNumOperands(); }

LLVMMetadataRef lc_tuple_get(LLVMMetadataRef tuple, uint32_t index) {
  return wrap(unwrap<MDNode>(tuple)->getOperand(index).get());
}

LLVMMetadataRef lc_tuple_distinct(LLVMContextRef context, const LLVMMetadataRef *elements,
                                  size_t len) {
  ArrayRef<Metadata *> operands(reinterpret_cast<Metadata *const *>(elements), len);
  MDTuple *tuple = MDTuple::getDistinct(*unwrap(context), operands);
  for (size_t i = 0; i < len; ++i)
    if (!elements[i])
      tuple->replaceOperandWith(i, tuple);
  return wrap(tuple);
}

LLVMMetadataRef lc_attachment_get(LLVMValueRef holder, LcStr kind) {
  if (auto *instruction = dyn_cast<Instruction>(unwrap(holder)))
    return wrap(instruction->getMetadata(view(kind)));
  return wrap(unwrap<GlobalObject>(holder)->getMetadata(view(kind)));
}

void lc_attachment_set(LLVMValueRef holder, LcStr kind, LLVMMetadataRef node_or_null) {
  auto *node = cast_or_null<MDNode>(unwrap(node_or_null));
  if (auto *instruction = dyn_cast<Instruction>(unwrap(holder)))
    instruction->setMetadata(view(kind), node);
  else
    unwrap<GlobalObject>(holder)->setMetadata(view(kind), node);
}

void lc_attachments(LLVMModuleRef module, LcSink found) {
  SmallVector<StringRef, 64> kinds;
  unwrap(module)->getMDKindNames(kinds);
  using Attachment = std::pair<unsigned, MDNode *>;
  auto write = [&](const Value &holder, Attachment attachment) {
    LcAttachment record{borrow(kinds[attachment.first]), wrap(&holder), wrap(attachment.second)};
    put(found, StringRef(reinterpret_cast<const char *>(&record), sizeof record));
  };
  SmallVector<Attachment, 8> attachments;
  for (const GlobalObject &object : unwrap(module)->global_objects()) {
    attachments.clear();
    object.getAllMetadata(attachments);
    for (Attachment attachment : attachments)
      write(object, attachment);
  }
  DenseSet<Attachment> seen;
  for (const Function &function : *unwrap(module))
    for (const Instruction &instruction : instructions(function)) {
      attachments.clear();
      instruction.getAllMetadataOtherThanDebugLoc(attachments);
      for (Attachment attachment : attachments)
        if (seen.insert(attachment).second)
          write(instruction, attachment);
    }
}

void lc_attachments_of(LLVMValueRef holder, LcSink found) {
  SmallVector<StringRef, 64> kinds;
  unwrap(holder)->getContext().getMDKindNames(kinds);
  SmallVector<std::pair<unsigned, MDNode *>, 8> attachments;
  if (auto *instruction = dyn_cast<Instruction>(unwrap(holder)))
    instruction->getAllMetadataOtherThanDebugLoc(attachments);
  else
    unwrap<GlobalObject>(holder)->getAllMetadata(attachments);
  for (auto [kind, node] : attachments) {
    LcAttachment record{borrow(kinds[kind]), holder, wrap(node)};
    put(found, StringRef(reinterpret_cast<const char *>(&record), sizeof record));
  }
}

void lc_named_metadata_add(LLVMModuleRef module, LcStr name, LLVMMetadataRef node) {
  unwrap(module)->getOrInsertNamedMetadata(view(name))->addOperand(unwrap<MDNode>(node));
}

LLVMMetadataRef lc_named_metadata_get(LLVMModuleRef module, LcStr name, uint32_t index) {
  const NamedMDNode *list = unwrap(module)->getNamedMetadata(view(name));
  return list && index < list->getNumOperands() ? wrap(list->getOperand(index)) : nullptr;
}
