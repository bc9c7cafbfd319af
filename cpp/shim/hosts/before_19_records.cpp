// Debug records on a host that has none. A record is the call of a debug intrinsic, which the
// guest does not see among the instructions.

#include "../shim.h"

#include "llvm/IR/ModuleSlotTracker.h"

namespace {

Instruction *asRecord(Instruction *instruction) {
  return isa_and_nonnull<DbgInfoIntrinsic>(instruction) ? instruction : nullptr;
}

bool isHidden(Instruction *instruction) {
  return asRecord(instruction) && wantsRecords(*instruction->getModule());
}

Instruction *visibleFrom(Instruction *instruction) {
  while (isHidden(instruction))
    instruction = instruction->getNextNode();
  return instruction;
}

Instruction *visibleUpTo(Instruction *instruction) {
  while (isHidden(instruction))
    instruction = instruction->getPrevNode();
  return instruction;
}

BasicBlock::iterator aheadOfRecords(BasicBlock &block, BasicBlock::iterator position) {
  while (position != block.begin() && asRecord(&*std::prev(position)))
    --position;
  return position;
}

} // namespace

EXPORT Instruction *SHIM(LLVMGetFirstInstruction)(BasicBlock *block) {
  return block->empty() ? nullptr : visibleFrom(&block->front());
}

EXPORT Instruction *SHIM(LLVMGetLastInstruction)(BasicBlock *block) {
  return block->empty() ? nullptr : visibleUpTo(&block->back());
}

EXPORT Instruction *SHIM(LLVMGetNextInstruction)(Instruction *instruction) {
  return visibleFrom(instruction->getNextNode());
}

EXPORT Instruction *SHIM(LLVMGetPreviousInstruction)(Instruction *instruction) {
  return visibleUpTo(instruction->getPrevNode());
}

EXPORT void SHIM(LLVMPositionBuilderBeforeDbgRecords)(Builder *builder, BasicBlock *block,
                                                      Instruction *instruction) {
  auto position = instruction ? instruction->getIterator() : block->end();
  builder->SetInsertPoint(block, aheadOfRecords(*block, position));
  if (instruction)
    builder->SetCurrentDebugLocation(instruction->getDebugLoc());
}

EXPORT void SHIM(LLVMPositionBuilderBeforeInstrAndDbgRecords)(Builder *builder,
                                                              Instruction *instruction) {
  lc_shim_LLVMPositionBuilderBeforeDbgRecords(builder, instruction->getParent(), instruction);
}

#define INSERT_RECORD(function, insert, Position)                                                  \
  EXPORT Instruction *function(DIBuilder *builder, Value *value, DILocalVariable *variable,        \
                               DIExpression *expression, DILocation *location, Position *where) {  \
    return builder->insert(value, variable, expression, location, where);                          \
  }

INSERT_RECORD(SHIM(LLVMDIBuilderInsertDbgValueRecordAtEnd), insertDbgValueIntrinsic, BasicBlock)
INSERT_RECORD(SHIM(LLVMDIBuilderInsertDbgValueRecordBefore), insertDbgValueIntrinsic, Instruction)
INSERT_RECORD(SHIM(LLVMDIBuilderInsertDeclareRecordAtEnd), insertDeclare, BasicBlock)
INSERT_RECORD(SHIM(LLVMDIBuilderInsertDeclareRecordBefore), insertDeclare, Instruction)

EXPORT Instruction *SHIM(LLVMDIBuilderInsertLabelAtEnd, >=20)(DIBuilder *builder, DILabel *label,
                                                              DILocation *location,
                                                              BasicBlock *block) {
  return builder->insertLabel(label, location, block);
}

EXPORT Instruction *SHIM(LLVMDIBuilderInsertLabelBefore, >=20)(DIBuilder *builder, DILabel *label,
                                                               DILocation *location,
                                                               Instruction *before) {
  return builder->insertLabel(label, location, before);
}

EXPORT char *SHIM(LLVMPrintDbgRecordToString)(DbgInfoIntrinsic *record) {
  if (!record)
    return newMessage("Printing <null> DbgRecord");
  ModuleSlotTracker slots(record->getModule());
  slots.incorporateFunction(*record->getFunction());
  std::string text;
  raw_string_ostream out(text);
  out << "#dbg_" << record->getCalledFunction()->getName().rsplit('.').second << "(";
  for (Value *argument : record->args()) {
    Metadata *operand = cast<MetadataAsValue>(argument)->getMetadata();
    if (auto *wrapper = dyn_cast<ValueAsMetadata>(operand))
      wrapper->getValue()->printAsOperand(out, true, slots);
    else
      operand->printAsOperand(out, slots);
    out << ", ";
  }
  record->getDebugLoc()->printAsOperand(out, slots);
  return newMessage(out.str() + ")");
}

EXPORT Instruction *SHIM(LLVMGetFirstDbgRecord, >=20)(Instruction *instruction) {
  Instruction *first = &*aheadOfRecords(*instruction->getParent(), instruction->getIterator());
  return first == instruction ? nullptr : first;
}

EXPORT Instruction *SHIM(LLVMGetLastDbgRecord, >=20)(Instruction *instruction) {
  return asRecord(instruction->getPrevNode());
}

EXPORT Instruction *SHIM(LLVMGetNextDbgRecord, >=20)(Instruction *record) {
  return asRecord(record->getNextNode());
}

EXPORT Instruction *SHIM(LLVMGetPreviousDbgRecord, >=20)(Instruction *record) {
  return asRecord(record->getPrevNode());
}

EXPORT DILocation *SHIM(LLVMDbgRecordGetDebugLoc, >=22)(Instruction *record) {
  return record->getDebugLoc();
}

EXPORT unsigned SHIM(LLVMDbgRecordGetKind, >=22)(IntrinsicInst *record) {
  StringRef name = record->getCalledFunction()->getName();
  return isa<DbgLabelInst>(record)     ? labelRecord
         : isa<DbgDeclareInst>(record) ? declareRecord
         : name == "llvm.dbg.assign"   ? assignRecord
                                       : valueRecord;
}

EXPORT Metadata *SHIM(LLVMDbgVariableRecordGetExpression, >=22)(DbgVariableIntrinsic *record) {
  return record->getExpression();
}

EXPORT Value *SHIM(LLVMDbgVariableRecordGetValue, >=22)(DbgVariableIntrinsic *record,
                                                        unsigned index) {
  return record->getVariableLocationOp(index);
}

EXPORT Metadata *SHIM(LLVMDbgVariableRecordGetVariable, >=22)(DbgVariableIntrinsic *record) {
  return record->getVariable();
}
