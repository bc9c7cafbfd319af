// Verifying one function. LLVM would follow its debug info to that of the whole module.

#include "hidden_statepoints.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"

namespace {

// The metadata and constants that a function leads to, short of the lists that lead on to the rest
// of the module: those of a unit, and the members of structs.
class Reach {
public:
  struct List {
    MDNode *owner;
    unsigned index;
    Metadata *contents;
  };

  explicit Reach(Function &function) {
    addAttachments(function);
    for (Instruction &instruction : instructions(function)) {
      addAttachments(instruction);
      compat::forEachRecordedNode(instruction, [&](Metadata *node) { add(node); });
      for (Value *operand : instruction.operand_values())
        add(operand);
    }
    while (!nodes.empty())
      visit(*nodes.pop_back_val());
    while (!constants.empty())
      for (Value *operand : constants.pop_back_val()->operand_values())
        add(operand);
  }

  size_t size() const { return seen.size(); }

  SmallVector<List, 8> lists;

private:
  template <typename Holder> void addAttachments(Holder &holder) {
    SmallVector<std::pair<unsigned, MDNode *>, 4> attachments;
    holder.getAllMetadata(attachments);
    for (auto &attachment : attachments)
      add(attachment.second);
  }

  void add(Metadata *metadata) {
    if (auto *constant = dyn_cast_or_null<ConstantAsMetadata>(metadata))
      add(constant->getValue());
    else if (isa_and_nonnull<MDNode>(metadata) && seen.insert(metadata).second)
      nodes.push_back(cast<MDNode>(metadata));
  }

  void add(Value *value) {
    if (auto *wrapper = dyn_cast_or_null<MetadataAsValue>(value))
      add(wrapper->getMetadata());
    else if (isa_and_nonnull<ConstantExpr, ConstantAggregate>(value) && seen.insert(value).second)
      constants.push_back(cast<Constant>(value));
  }

  void visit(MDNode &node) {
    auto *type = dyn_cast<DICompositeType>(&node);
    bool isRecord = type && type->getTag() != dwarf::DW_TAG_array_type;
    // Only a distinct node stays itself when an operand changes.
    bool hasLists = node.isDistinct() && (isRecord || isa<DICompileUnit>(node));
    for (unsigned i = 0; i < node.getNumOperands(); ++i) {
      Metadata *operand = node.getOperand(i);
      if (hasLists && isa_and_nonnull<MDTuple>(operand))
        lists.push_back({&node, i, operand});
      else
        add(operand);
    }
  }

  SmallPtrSet<const void *, 32> seen;
  SmallVector<MDNode *, 16> nodes;
  SmallVector<Constant *, 16> constants;
};

} // namespace

bool lc_function_verify_quickly(LLVMValueRef raw, size_t most, size_t *reached) {
  Function &function = *unwrap<Function>(raw);
  Reach reach(function);
  *reached = reach.size();
  if (reach.size() > most || hasLostRelocation(function))
    return false;
  for (Reach::List list : reach.lists)
    list.owner->replaceOperandWith(list.index, nullptr);
  HiddenStatepoints hidden(function);
  bool isValid = !verifyFunction(function);
  for (Reach::List list : reach.lists)
    list.owner->replaceOperandWith(list.index, list.contents);
  return isValid;
}

bool lc_function_verify(LLVMValueRef function, LcSink error) {
  if (hasLostRelocation(*unwrap<Function>(function)))
    return reportLostRelocation(*unwrap<Function>(function), error);
  SinkStream problems(error);
  HiddenStatepoints hidden(*unwrap<Function>(function));
  return !verifyFunction(*unwrap<Function>(function), &problems.out);
}
