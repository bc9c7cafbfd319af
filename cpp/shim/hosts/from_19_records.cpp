// Debug records, for guests that expect calls of intrinsics, and for those that have more
// functions on records than the host.

#include "../shim.h"

namespace {

DbgRecord *recordAfter(DbgRecord *record) {
  auto next = std::next(record->getIterator());
  return next == record->getMarker()->StoredDbgRecords.end() ? nullptr : &*next;
}

// `LLVMDIBuilderInsertDeclareAtEnd` keeps ahead of a terminator, and its twin for values does not.
Instruction *beforeTerminator(BasicBlock *block) {
  return !block->empty() && block->back().isTerminator() ? &block->back() : nullptr;
}

} // namespace

#define INSERT_CALL(function, declares, Position, block, before)                                   \
  EXPORT Instruction *function(DIBuilder *builder, Value *value, DILocalVariable *variable,        \
                               DIExpression *expression, DILocation *location, Position *where) {  \
    Instruction *placeholder = insertPlaceholder(block, before, location);                         \
    describeVariable(*builder, declares, value, variable, expression, location, placeholder);      \
    return placeholder;                                                                            \
  }

INSERT_CALL(SHIM(LLVMDIBuilderInsertDbgValueAtEnd), false, BasicBlock, where, nullptr)
INSERT_CALL(SHIM(LLVMDIBuilderInsertDbgValueBefore), false, Instruction, where->getParent(), where)
INSERT_CALL(SHIM(LLVMDIBuilderInsertDeclareAtEnd), true, BasicBlock, where, beforeTerminator(where))
INSERT_CALL(SHIM(LLVMDIBuilderInsertDeclareBefore), true, Instruction, where->getParent(), where)

EXPORT DbgRecord *SHIM(LLVMDIBuilderInsertLabelAtEnd, >=20)(DIBuilder *, DILabel *label,
                                                            DILocation *location,
                                                            BasicBlock *block) {
  auto *record = new DbgLabelRecord(label, DebugLoc(location));
  block->insertDbgRecordBefore(record, block->end());
  return record;
}

EXPORT DbgRecord *SHIM(LLVMDIBuilderInsertLabelBefore, >=20)(DIBuilder *, DILabel *label,
                                                             DILocation *location,
                                                             Instruction *before) {
  auto *record = new DbgLabelRecord(label, DebugLoc(location));
  before->getParent()->insertDbgRecordBefore(record, before->getIterator());
  return record;
}

// LLVM 20 has these two, but they crash on an instruction that never had a record.
EXPORT DbgRecord *SHIM(LLVMGetFirstDbgRecord, >=20, >=21, >=22)(Instruction *instruction) {
  return instruction->hasDbgRecords() ? &*instruction->getDbgRecordRange().begin() : nullptr;
}

EXPORT DbgRecord *SHIM(LLVMGetLastDbgRecord, >=20, >=21, >=22)(Instruction *instruction) {
  return instruction->hasDbgRecords() ? &*std::prev(instruction->getDbgRecordRange().end())
                                      : nullptr;
}

EXPORT DbgRecord *SHIM(LLVMGetNextDbgRecord, >=20)(DbgRecord *record) {
  return recordAfter(record);
}

EXPORT DbgRecord *SHIM(LLVMGetPreviousDbgRecord, >=20)(DbgRecord *record) {
  auto position = record->getIterator();
  return position == record->getMarker()->StoredDbgRecords.begin() ? nullptr : &*--position;
}

EXPORT DILocation *SHIM(LLVMDbgRecordGetDebugLoc, >=22)(DbgRecord *record) {
  return record->getDebugLoc();
}

EXPORT unsigned SHIM(LLVMDbgRecordGetKind, >=22)(DbgRecord *record) {
  auto *variable = dyn_cast<DbgVariableRecord>(record);
  return !variable                  ? labelRecord
         : variable->isDbgDeclare() ? declareRecord
         : variable->isDbgAssign()  ? assignRecord
                                    : valueRecord;
}

EXPORT Metadata *SHIM(LLVMDbgVariableRecordGetExpression, >=22)(DbgVariableRecord *record) {
  return record->getExpression();
}

EXPORT Value *SHIM(LLVMDbgVariableRecordGetValue, >=22)(DbgVariableRecord *record, unsigned index) {
  return record->getVariableLocationOp(index);
}

EXPORT Metadata *SHIM(LLVMDbgVariableRecordGetVariable, >=22)(DbgVariableRecord *record) {
  return record->getVariable();
}
