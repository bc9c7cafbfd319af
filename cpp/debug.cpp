// Debug info. Each call has a `DIBuilder` of its own and leaves only resolved nodes, so a module
// is complete at any time and there is nothing to finalise.

#include "bridge.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DIBuilder.h"

template <typename T> static T *node(LLVMMetadataRef raw) { return cast_or_null<T>(unwrap(raw)); }

// Code generation crashes on the variables of a function whose unit has only lines.
static bool takesVariables(const DICompileUnit *unit) {
  return unit && unit->getEmissionKind() == DICompileUnit::FullDebug;
}

LLVMMetadataRef lc_debug_file(LLVMModuleRef module, LcStr name, LcStr directory) {
  return wrap(DIFile::get(unwrap(module)->getContext(), view(name), view(directory)));
}

LLVMMetadataRef lc_debug_unit(LLVMModuleRef module, LLVMMetadataRef file, uint32_t language,
                              LcStr producer, LcStr flags, bool optimized, bool lines_only) {
  auto detail = lines_only ? DICompileUnit::LineTablesOnly : DICompileUnit::FullDebug;
  return wrap(DIBuilder(*unwrap(module))
                  .createCompileUnit(uint16_t(language), node<DIFile>(file), view(producer),
                                     optimized, view(flags), /*RV=*/0, /*SplitName=*/"", detail,
                                     /*DWOId=*/0,
                                     /*SplitDebugInlining=*/false, /*DebugInfoForProfiling=*/false,
                                     DICompileUnit::DebugNameTableKind::None));
}

LLVMMetadataRef lc_debug_namespace(LLVMModuleRef module, LLVMMetadataRef outer, LcStr name) {
  return wrap(DIBuilder(*unwrap(module))
                  .createNameSpace(node<DIScope>(outer), view(name), /*ExportSymbols=*/false));
}

LLVMMetadataRef lc_debug_basic_type(LLVMModuleRef module, LcStr name, uint64_t size,
                                    uint32_t encoding) {
  return wrap(DIBuilder(*unwrap(module)).createBasicType(view(name), size, encoding));
}

LLVMMetadataRef lc_debug_pointer_type(LLVMModuleRef module, LLVMMetadataRef pointee, uint64_t size,
                                      LcStr name, uint32_t space) {
  auto stated = space ? compat::Maybe<unsigned>(space) : compat::Maybe<unsigned>();
  return wrap(DIBuilder(*unwrap(module))
                  .createPointerType(node<DIType>(pointee), size, 0, stated, view(name)));
}

LLVMMetadataRef lc_debug_derived_type(LLVMModuleRef module, uint32_t tag, LLVMMetadataRef base,
                                      uint64_t size) {
  DIBuilder builder(*unwrap(module));
  return wrap(size ? builder.createReferenceType(tag, node<DIType>(base), size)
                   : builder.createQualifiedType(tag, node<DIType>(base)));
}

static DINode::DIFlags flagsOfName(const LcDebugName *name) {
  return name->is_artificial ? DINode::FlagArtificial : DINode::FlagZero;
}

LLVMMetadataRef lc_debug_typedef(LLVMModuleRef module, const LcDebugName *name,
                                 LLVMMetadataRef type) {
  return wrap(DIBuilder(*unwrap(module))
                  .createTypedef(node<DIType>(type), view(name->name), node<DIFile>(name->file),
                                 name->line, node<DIScope>(name->scope), name->align));
}

LLVMMetadataRef lc_debug_array_type(LLVMModuleRef module, LLVMMetadataRef element, uint64_t size,
                                    const LcDebugBounds *bounds, size_t rank, bool is_vector) {
  DIBuilder builder(*unwrap(module));
  SmallVector<Metadata *, 4> dimensions;
  for (size_t i = 0; i < rank; ++i)
    dimensions.push_back(builder.getOrCreateSubrange(bounds[i].first, bounds[i].count));
  DINodeArray ranges = builder.getOrCreateArray(dimensions);
  return wrap(is_vector ? builder.createVectorType(size, 0, node<DIType>(element), ranges)
                        : builder.createArrayType(size, 0, node<DIType>(element), ranges));
}

LLVMMetadataRef lc_debug_record_type(LLVMModuleRef module, const LcDebugName *name, bool is_union,
                                     uint64_t size, bool is_declaration) {
  unsigned tag = is_union ? dwarf::DW_TAG_union_type : dwarf::DW_TAG_structure_type;
  auto flags = flagsOfName(name) | (is_declaration ? DINode::FlagFwdDecl : DINode::FlagZero);
  TempDICompositeType draft(DIBuilder(*unwrap(module))
                                .createReplaceableCompositeType(
                                    tag, view(name->name), node<DIScope>(name->scope),
                                    node<DIFile>(name->file), name->line, 0, size, name->align,
                                    flags));
  return wrap(MDNode::replaceWithDistinct(std::move(draft)));
}

LLVMMetadataRef lc_debug_member(LLVMModuleRef module, LLVMMetadataRef record,
                                const LcDebugMember *member) {
  DIBuilder builder(*unwrap(module));
  auto *scope = node<DIType>(record), *type = node<DIType>(member->type);
  DIFile *file = member->file ? node<DIFile>(member->file) : scope->getFile();
  unsigned line = member->file ? member->line : scope->getLine();
  auto flags = DINode::DIFlags(member->access);
  uint64_t offset = member->offset;
  if (member->is_base)
    return wrap(builder.createInheritance(scope, type, offset, 0, flags));
  if (member->is_bit_field)
    return wrap(builder.createBitFieldMemberType(scope, view(member->name), file, line,
                                                 member->size, offset, offset / 8 * 8, flags, type));
  return wrap(builder.createMemberType(scope, view(member->name), file, line, member->size,
                                       uint32_t(0), offset, flags, type));
}

bool lc_debug_set_members(LLVMMetadataRef raw, LLVMMetadataRef tuple) {
  auto *record = dyn_cast<DICompositeType>(unwrap(raw));
  if (!record || !record->isDistinct() || record->getRawElements() || record->isForwardDecl())
    return false;
  record->replaceElements(node<MDTuple>(tuple));
  return true;
}

LLVMMetadataRef lc_debug_enumerator(LLVMModuleRef module, LcStr name, uint64_t value,
                                    bool is_unsigned) {
  return wrap(DIBuilder(*unwrap(module)).createEnumerator(view(name), value, is_unsigned));
}

LLVMMetadataRef lc_debug_enum_type(LLVMModuleRef module, const LcDebugName *name,
                                   LLVMMetadataRef base, uint64_t size, LLVMMetadataRef tuple) {
  return wrap(DIBuilder(*unwrap(module))
                  .createEnumerationType(node<DIScope>(name->scope), view(name->name),
                                         node<DIFile>(name->file), name->line, size, name->align,
                                         node<MDTuple>(tuple), node<DIType>(base)));
}

LLVMMetadataRef lc_debug_function_type(LLVMModuleRef module, LLVMMetadataRef tuple) {
  return wrap(DIBuilder(*unwrap(module)).createSubroutineType(node<MDTuple>(tuple)));
}

// gdb takes a linkage name in place of the source's, which is lost unless it can be demangled.
static StringRef linkageName(const GlobalValue &symbol, const LcDebugName *name) {
  if (name->linkage_name.len)
    return view(name->linkage_name);
  StringRef own = symbol.getName(), start = own.take_front(2);
  bool mangled = start == "_Z" || start == "_R" || start == "_D" || own.take_front(1) == "?";
  return mangled && own != view(name->name) ? own : StringRef();
}

LLVMMetadataRef lc_debug_function(LLVMValueRef raw, LLVMMetadataRef unit, const LcDebugName *name,
                                  LLVMMetadataRef type) {
  Function &function = *unwrap<Function>(raw);
  auto *owner = node<DICompileUnit>(unit);
  auto *file = node<DIFile>(name->file);
  DIBuilder builder(*function.getParent(), /*AllowUnresolved=*/true, owner);
  DISubprogram *scope = builder.createFunction(
      name->scope ? node<DIScope>(name->scope) : file, view(name->name),
      linkageName(function, name), file, name->line, node<DISubroutineType>(type), name->body_line,
      DINode::FlagPrototyped | flagsOfName(name),
      DISubprogram::toSPFlags(function.hasLocalLinkage(), true, owner->isOptimized()));
  builder.finalizeSubprogram(scope);
  function.setSubprogram(scope);

  // Calls built before this need a location as well.
  for (BasicBlock &block : function)
    for (Instruction &instruction : block)
      if (isa<CallBase>(instruction) && !instruction.getDebugLoc())
        instruction.setDebugLoc(DILocation::get(function.getContext(), 0, 0, scope));
  return wrap(scope);
}

LLVMMetadataRef lc_debug_block(LLVMModuleRef module, LLVMMetadataRef scope, LLVMMetadataRef file,
                               uint32_t line, uint32_t column) {
  return wrap(DIBuilder(*unwrap(module))
                  .createLexicalBlock(node<DIScope>(scope), node<DIFile>(file), line, column));
}

LLVMMetadataRef lc_debug_variable(LLVMModuleRef module, LLVMMetadataRef scope,
                                  const LcDebugName *name, LLVMMetadataRef type,
                                  uint32_t position) {
  DIBuilder builder(*unwrap(module));
  auto *file = node<DIFile>(name->file);
  if (position)
    return wrap(builder.createParameterVariable(node<DIScope>(scope), view(name->name), position,
                                                file, name->line, node<DIType>(type)));
  return wrap(builder.createAutoVariable(node<DIScope>(scope), view(name->name), file, name->line,
                                         node<DIType>(type)));
}

LLVMMetadataRef lc_debug_global(LLVMValueRef raw, LLVMMetadataRef unit, const LcDebugName *name,
                                LLVMMetadataRef type) {
  GlobalVariable &variable = *unwrap<GlobalVariable>(raw);
  auto *description =
      DIBuilder(*variable.getParent())
          .createGlobalVariableExpression(node<DIScope>(name->scope ? name->scope : unit),
                                          view(name->name), linkageName(variable, name),
                                          node<DIFile>(name->file), name->line, node<DIType>(type),
                                          variable.hasLocalLinkage(), /*isDefined=*/true, nullptr,
                                          nullptr, nullptr, name->align);
  variable.addDebugInfo(description);
  return wrap(description);
}

LLVMMetadataRef lc_debug_constant(LLVMModuleRef module, LLVMMetadataRef unit,
                                  const LcDebugName *name, LLVMMetadataRef type, uint64_t value,
                                  bool is_signed) {
  DIBuilder builder(*unwrap(module));
  uint64_t operations[] = {is_signed ? dwarf::DW_OP_consts : dwarf::DW_OP_constu, value,
                           dwarf::DW_OP_stack_value};
  return wrap(builder.createGlobalVariableExpression(
      node<DIScope>(name->scope ? name->scope : unit), view(name->name), view(name->linkage_name),
      node<DIFile>(name->file), name->line, node<DIType>(type), /*IsLocalToUnit=*/true,
      /*isDefined=*/true, DIExpression::get(unwrap(module)->getContext(), operations)));
}

LLVMMetadataRef lc_debug_scope_in_file(LLVMModuleRef module, LLVMMetadataRef scope,
                                       LLVMMetadataRef file) {
  return wrap(
      DIBuilder(*unwrap(module)).createLexicalBlockFile(node<DIScope>(scope), node<DIFile>(file)));
}

void lc_debug_keep_variable(LLVMMetadataRef raw) {
  constexpr unsigned placeOfKept = 7; // on every host
  auto *variable = node<DILocalVariable>(raw);
  DISubprogram *function = variable->getScope()->getSubprogram();
  SmallVector<Metadata *, 16> kept;
  if (auto *known = dyn_cast_or_null<MDTuple>(function->getRawRetainedNodes()))
    kept.append(known->op_begin(), known->op_end());
  if (!takesVariables(function->getUnit()) || is_contained(kept, variable))
    return;
  kept.push_back(variable);
  function->replaceOperandWith(placeOfKept, MDTuple::get(function->getContext(), kept));
}

void lc_debug_set_location(LLVMValueRef raw, LLVMMetadataRef location) {
  auto *instruction = unwrap<Instruction>(raw);
  const DILocation *place = node<DILocation>(location);
  DISubprogram *scope = instruction->getFunction()->getSubprogram();
  if (!place && scope && isa<CallBase>(instruction))
    place = DILocation::get(instruction->getContext(), 0, 0, scope);
  instruction->setDebugLoc(DebugLoc(place));
}

void lc_debug_unit_add_globals(LLVMMetadataRef raw, const LLVMMetadataRef *globals, size_t len) {
  auto *unit = node<DICompileUnit>(raw);
  if (!takesVariables(unit))
    return;
  SmallVector<Metadata *, 16> all;
  for (DIGlobalVariableExpression *known : unit->getGlobalVariables())
    all.push_back(known);
  for (size_t i = 0; i < len; ++i)
    all.push_back(unwrap(globals[i]));
  unit->replaceGlobalVariables(MDTuple::get(unit->getContext(), all));
}

void lc_build_debug_variable(const LcCursor *at, LLVMMetadataRef raw, LLVMMetadataRef call,
                             LLVMValueRef value, bool is_address, const uint64_t *operations,
                             size_t len) {
  auto *variable = node<DILocalVariable>(raw);
  if (!takesVariables(variable->getScope()->getSubprogram()->getUnit()))
    return;
  BasicBlock *block = unwrap(at->block);
  DIBuilder builder(*block->getModule());
  const DILocation *location = DILocation::get(block->getContext(), variable->getLine(), 0,
                                               variable->getScope(), node<DILocation>(call));
  auto insert = [&](auto where) {
    auto *steps = DIExpression::get(block->getContext(), ArrayRef<uint64_t>(operations, len));
    if (is_address)
      builder.insertDeclare(unwrap(value), variable, steps, location, where);
    else
      builder.insertDbgValueIntrinsic(unwrap(value), variable, steps, location, where);
  };
  if (at->before)
    insert(compat::debugPosition(unwrap<Instruction>(at->before)));
  else
    insert(block);
}
