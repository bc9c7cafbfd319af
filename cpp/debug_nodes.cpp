// Reading and changing debug info that exists. It may be parsed, so no operand is taken on trust.
//
// A resolved node that becomes equal to another turns distinct, so changing an operand frees nothing.

#include "bridge.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"

namespace described {

template <typename T> static LLVMMetadataRef only(Metadata *metadata) {
  return isa_and_nonnull<T>(metadata) ? wrap(metadata) : nullptr;
}

static void readType(DIType &type, LcDebugNode *fields) {
  fields->is_type = true;
  fields->line = type.getLine();
  fields->size = type.getSizeInBits();
  fields->offset = type.getOffsetInBits();
  fields->align = type.getAlignInBits();
  fields->is_declaration = type.isForwardDecl();
  if (auto *basic = dyn_cast<DIBasicType>(&type)) {
    fields->encoding = basic->getEncoding();
  } else if (auto *derived = dyn_cast<DIDerivedType>(&type)) {
    fields->type = only<DIType>(derived->getRawBaseType());
  } else if (auto *composite = dyn_cast<DICompositeType>(&type)) {
    fields->type = only<DIType>(composite->getRawBaseType());
    fields->members = only<MDTuple>(composite->getRawElements());
  } else if (auto *signature = dyn_cast<DISubroutineType>(&type)) {
    fields->signature = only<MDTuple>(signature->getRawTypeArray());
  }
}

static void readScope(DIScope &scope, LcDebugNode *fields) {
  fields->name = borrow(scope.getName());
  fields->file = only<DIFile>(scope.getRawFile());
  fields->scope = only<DINode>(scope.getScope());
  if (auto *type = dyn_cast<DIType>(&scope)) {
    readType(*type, fields);
  } else if (auto *function = dyn_cast<DISubprogram>(&scope)) {
    fields->linkage_name = borrow(function->getLinkageName());
    fields->line = function->getLine();
    fields->type = only<DIType>(function->getRawType());
    fields->unit = only<DICompileUnit>(function->getRawUnit());
    fields->is_declaration = !function->isDefinition();
    fields->is_local = function->isLocalToUnit();
  } else if (auto *block = dyn_cast<DILexicalBlock>(&scope)) {
    fields->line = block->getLine();
  } else if (auto *file = dyn_cast<DIFile>(&scope)) {
    fields->name = borrow(file->getFilename());
    fields->directory = borrow(file->getDirectory());
  }
}

static void readVariable(DIVariable &variable, LcDebugNode *fields) {
  fields->name = borrow(variable.getName());
  fields->file = only<DIFile>(variable.getRawFile());
  fields->scope = only<DINode>(variable.getRawScope());
  fields->type = only<DIType>(variable.getRawType());
  fields->line = variable.getLine();
  fields->align = variable.getAlignInBits();
  if (auto *global = dyn_cast<DIGlobalVariable>(&variable)) {
    fields->linkage_name = borrow(global->getLinkageName());
    fields->is_declaration = !global->isDefinition();
    fields->is_local = global->isLocalToUnit();
  }
}

static MDString *textOf(MDNode &node, LcStr text) {
  return text.len ? MDString::get(node.getContext(), view(text)) : nullptr;
}

static bool isAnotherName(const DIDerivedType &type) {
  unsigned tag = type.getTag();
  return tag == dwarf::DW_TAG_typedef || tag == dwarf::DW_TAG_const_type ||
         tag == dwarf::DW_TAG_volatile_type || tag == dwarf::DW_TAG_restrict_type ||
         tag == dwarf::DW_TAG_atomic_type;
}

// The operands have these places on every host.
constexpr unsigned linkageNameOfFunction = 3;
constexpr unsigned shownNameOfGlobal = 4, linkageNameOfGlobal = 5;

} // namespace described

LLVMMetadataRef lc_debug_node_of(LLVMMetadataRef raw) {
  Metadata *metadata = unwrap(raw);
  if (auto *global = dyn_cast<DIGlobalVariableExpression>(metadata))
    metadata = global->getRawVariable();
  return described::only<DINode>(metadata);
}

void lc_debug_node_read(LLVMMetadataRef raw, LcDebugNode *fields) {
  auto *node = unwrap<DINode>(raw);
  *fields = {};
  fields->tag = node->getTag();
  if (auto *scope = dyn_cast<DIScope>(node)) {
    described::readScope(*scope, fields);
  } else if (auto *variable = dyn_cast<DIVariable>(node)) {
    described::readVariable(*variable, fields);
  } else if (auto *variant = dyn_cast<DIEnumerator>(node)) {
    fields->name = borrow(variant->getName());
  } else if (auto *parameter = dyn_cast<DITemplateParameter>(node)) {
    fields->name = borrow(parameter->getName());
    fields->type = described::only<DIType>(parameter->getRawType());
  }
}

void lc_debug_nodes(LLVMModuleRef module, LcSink found) {
  SmallPtrSet<const Metadata *, 32> seen;
  std::vector<MDNode *> nodes;
  auto add = [&](Metadata *metadata) {
    if (isa_and_nonnull<MDNode>(metadata) && seen.insert(metadata).second)
      nodes.push_back(cast<MDNode>(metadata));
  };
  auto addAttachments = [&](auto &holder) {
    SmallVector<std::pair<unsigned, MDNode *>, 4> attachments;
    holder.getAllMetadata(attachments);
    for (auto &attachment : attachments)
      add(attachment.second);
  };
  for (NamedMDNode &list : unwrap(module)->named_metadata())
    for (MDNode *entry : list.operands())
      add(entry);
  for (GlobalObject &object : unwrap(module)->global_objects())
    addAttachments(object);
  for (Function &function : *unwrap(module))
    for (Instruction &instruction : instructions(function)) {
      addAttachments(instruction);
      compat::forEachRecordedNode(instruction, add);
      for (Value *operand : instruction.operand_values())
        if (auto *wrapper = dyn_cast_or_null<MetadataAsValue>(operand))
          add(wrapper->getMetadata());
    }
  for (size_t next = 0; next < nodes.size(); ++next) {
    MDNode *node = nodes[next];
    for (Metadata *operand : node->operands())
      add(operand);
    if (isa<DINode>(node))
      put(found, StringRef(reinterpret_cast<const char *>(&node), sizeof node));
  }
}

LLVMMetadataRef lc_debug_underlying_type(LLVMMetadataRef raw) {
  Metadata *type = unwrap(raw);
  SmallPtrSet<const Metadata *, 8> seen;
  while (auto *derived = dyn_cast<DIDerivedType>(type)) {
    Metadata *base = derived->getRawBaseType();
    if (!described::isAnotherName(*derived) || !isa_and_nonnull<DIType>(base) ||
        !seen.insert(base).second)
      break;
    type = base;
  }
  return wrap(type);
}

bool lc_debug_set_name(LLVMMetadataRef raw, LcStr name) {
  auto *node = unwrap<MDNode>(raw);
  if (isa<DISubroutineType>(node) ||
      !isa<DIType, DISubprogram, DINamespace, DIVariable, DIEnumerator>(node))
    return false;
  unsigned place = isa<DIEnumerator>(node) ? 0 : isa<DIVariable>(node) ? 1 : 2;
  node->replaceOperandWith(place, described::textOf(*node, name));
  if (isa<DIGlobalVariable>(node))
    node->replaceOperandWith(described::shownNameOfGlobal, described::textOf(*node, name));
  return true;
}

bool lc_debug_set_linkage_name(LLVMMetadataRef raw, LcStr name) {
  auto *node = unwrap<MDNode>(raw);
  if (!isa<DISubprogram, DIGlobalVariable>(node))
    return false;
  unsigned place =
      isa<DISubprogram>(node) ? described::linkageNameOfFunction : described::linkageNameOfGlobal;
  node->replaceOperandWith(place, described::textOf(*node, name));
  return true;
}

bool lc_debug_set_local(LLVMMetadataRef raw, bool is_local) {
  auto *node = unwrap<MDNode>(raw);
  if (!node->isDistinct() || !isa<DISubprogram, DIGlobalVariable>(node))
    return false;
  if (auto *function = dyn_cast<DISubprogram>(node)) {
    DISubprogram::DISPFlags &flags = compat::flagsOf(*function);
    flags = is_local ? flags | DISubprogram::SPFlagLocalToUnit
                     : flags & ~DISubprogram::SPFlagLocalToUnit;
  } else {
    compat::localityOf(*cast<DIGlobalVariable>(node)) = is_local;
  }
  return true;
}

bool lc_debug_define(LLVMMetadataRef raw, uint64_t size) {
  auto *record = dyn_cast<DICompositeType>(unwrap(raw));
  if (!record || !record->isDistinct() || !record->isForwardDecl())
    return false;
  compat::flagsOf(*record) &= ~DINode::FlagFwdDecl;
  compat::setSize(*record, size);
  return true;
}

void lc_debug_replace_members(LLVMMetadataRef raw, LLVMMetadataRef tuple) {
  // `replaceElements` asserts that none is lost.
  MDNode *record = unwrap<MDNode>(raw);
  record->replaceOperandWith(compat::membersOfComposite, unwrap(tuple));
}

bool lc_debug_strip(LLVMModuleRef raw) {
  Module &module = *unwrap(raw);
  for (Function &function : module)
    for (BasicBlock &block : function)
      compat::dropTrailingRecords(block);
  bool changed = StripDebugInfo(module);
  for (Function &function : make_early_inc_range(module))
    if (function.getName().take_front(9) == "llvm.dbg." && function.use_empty())
      function.eraseFromParent();
  return changed;
}
