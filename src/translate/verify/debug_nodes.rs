//! The nodes of debug info: what each field may refer to, and the values that each kind may have.

use super::debug_locations::Detail;
use super::{Verifier, require};
use crate::error::{Error, ErrorKind, Result};
use crate::translate::catalog::dwarf::{Operator, operator, tag};
use crate::translate::catalog::{
    Field, NodeKind, Release, Sort, dwarf, releases, subprogram_flags,
};
use crate::translate::dialect::Capability;
use crate::translate::model::{
    FastSet, MdId, Metadata, MetadataTable, Slot, Slots, expression_operations,
};

/// The kind of a node, or what else a field may hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Class(u8);

impl Class {
    pub const NULL: Self = Self(61);
    const STRING: Self = Self(62);
    const CONSTANT: Self = Self(63);

    #[inline]
    pub const fn of_kind(kind: NodeKind) -> Self {
        Self(kind as u8)
    }

    #[inline]
    pub fn of(item: &Metadata) -> Self {
        match item {
            Metadata::String(_) => Self::STRING,
            Metadata::Value(_) => Self::CONSTANT,
            Metadata::Node(node) => Self::of_kind(node.kind),
        }
    }
}

/// A set of classes.
#[derive(Clone, Copy)]
struct Allowed(u64);

impl Allowed {
    const NULL: Self = Self(1 << Class::NULL.0);
    const STRING: Self = Self(1 << Class::STRING.0);
    const CONSTANT: Self = Self(1 << Class::CONSTANT.0);
    const ALL: Self = Self(u64::MAX);

    const fn kinds(kinds: &[NodeKind]) -> Self {
        let mut bits = 0;
        let mut index = 0;
        while index < kinds.len() {
            bits |= 1 << kinds[index] as u32;
            index += 1;
        }
        Self(bits)
    }

    const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    const fn optional(self) -> Self {
        self.or(Self::NULL)
    }

    #[inline]
    fn admits(self, class: Class) -> bool {
        self.0 >> class.0 & 1 == 1
    }
}

/// What a field may refer to and, if that is a list, what its elements may be.
const fn allowed(kind: NodeKind, field: Field) -> (Allowed, Allowed) {
    use NodeKind::*;
    // A string names a type by its identifier, which LLVM resolves as it reads.
    const TYPE: Allowed = Allowed::kinds(&[
        BasicType,
        FixedPointType,
        StringType,
        DerivedType,
        SubrangeType,
        CompositeType,
        SubroutineType,
    ])
    .or(Allowed::STRING);
    const LOCAL_SCOPE: Allowed = Allowed::kinds(&[Subprogram, LexicalBlock, LexicalBlockFile]);
    const SCOPE: Allowed = TYPE.or(LOCAL_SCOPE).or(Allowed::kinds(&[
        File,
        CompileUnit,
        Namespace,
        Module,
        CommonBlock,
    ]));
    const VARIABLE: Allowed = Allowed::kinds(&[LocalVariable, GlobalVariable]);
    const DYNAMIC: Allowed =
        VARIABLE.or(Allowed::kinds(&[Expression])).or(Allowed::CONSTANT).optional();
    const DESCRIPTOR: Allowed = Allowed(
        !Allowed::kinds(&[
            Tuple,
            Expression,
            Location,
            AssignId,
            GlobalVariableExpression,
            Macro,
            MacroFile,
        ])
        .or(Allowed::CONSTANT)
        .0,
    );
    const LIST: Allowed = Allowed::kinds(&[Tuple]).optional();
    let single = match (kind, field) {
        (CompileUnit, Field::File) => Allowed::kinds(&[File]),
        // LLVM does not look at these.
        (
            ImportedEntity | Module | LexicalBlock | LexicalBlockFile | CommonBlock | SubrangeType,
            Field::File,
        )
        | (SubrangeType | Module, Field::Scope) => Allowed::ALL,
        (_, Field::File) => Allowed::kinds(&[File]).optional(),
        (Location | LexicalBlock | LexicalBlockFile | LocalVariable | Label, Field::Scope) => {
            LOCAL_SCOPE
        }

        (_, Field::Scope) => SCOPE.optional(),
        (_, Field::InlinedAt) => Allowed::kinds(&[Location]).optional(),
        (Subprogram, Field::Type) => Allowed::kinds(&[SubroutineType]).optional(),
        (_, Field::Type | Field::BaseType | Field::VtableHolder | Field::ContainingType) => {
            TYPE.optional()
        }
        (_, Field::Unit) => Allowed::kinds(&[CompileUnit]).optional(),
        (Subprogram, Field::Declaration) => Allowed::kinds(&[Subprogram]).optional(),
        (GlobalVariable, Field::Declaration) => Allowed::kinds(&[DerivedType]).optional(),
        (CompositeType, Field::Discriminator) => Allowed::kinds(&[DerivedType]).optional(),
        (_, Field::Var) => VARIABLE,
        (_, Field::Expr) => Allowed::kinds(&[Expression]).optional(),
        (_, Field::Entity) => DESCRIPTOR,
        (Subrange | GenericSubrange, _) => DYNAMIC,
        (_, Field::Elements) => LIST,
        (_, Field::Types) => return (LIST, TYPE.optional()),
        (_, Field::ThrownTypes) => return (LIST, TYPE),
        (_, Field::Enums) => return (LIST, Allowed::kinds(&[CompositeType])),
        (_, Field::RetainedTypes) => return (LIST, TYPE.or(Allowed::kinds(&[Subprogram]))),
        (_, Field::Globals) => {
            return (LIST, Allowed::kinds(&[GlobalVariableExpression, GlobalVariable]));
        }
        (_, Field::Imports) => return (LIST, Allowed::kinds(&[ImportedEntity])),
        (_, Field::Macros | Field::Nodes) => return (LIST, Allowed::kinds(&[Macro, MacroFile])),
        (GlobalVariable, Field::TemplateParams) => Allowed::ALL,
        (_, Field::TemplateParams) => {
            return (LIST, Allowed::kinds(&[TemplateType, TemplateValue]));
        }
        (_, Field::RetainedNodes) => {
            return (
                LIST,
                TYPE.or(Allowed::kinds(&[
                    LocalVariable,
                    Label,
                    ImportedEntity,
                    GlobalVariableExpression,
                ])),
            );
        }
        _ => Allowed::ALL,
    };
    (single, Allowed::ALL)
}

/// Whether a type can have the node for its scope.
pub(crate) fn is_scope(metadata: &MetadataTable, node: Option<MdId>) -> bool {
    allowed(NodeKind::DerivedType, Field::Scope)
        .0
        .admits(node.map_or(Class::NULL, |id| Class::of(&metadata[id])))
}

/// A field that holds a reference.
#[derive(Clone, Copy)]
struct Reference {
    position: usize,
    field: Field,
    node: Allowed,
    elements: Allowed,
}

/// The tags that a kind can have; none for one that has no rule.
fn tags(kind: NodeKind) -> &'static [u64] {
    match kind {
        NodeKind::BasicType => tag::OF_BASIC_TYPES,
        NodeKind::DerivedType => tag::OF_DERIVED_TYPES,
        NodeKind::CompositeType => tag::OF_COMPOSITE_TYPES,
        NodeKind::TemplateValue => tag::OF_TEMPLATE_VALUES,
        NodeKind::ImportedEntity => tag::OF_IMPORTS,
        _ => &[],
    }
}

impl Verifier<'_> {
    /// Checks all the metadata that the module leads to.
    pub(super) fn check_reached_nodes(&mut self) -> Result<()> {
        let metadata = &self.module.metadata;
        let references: Vec<_> = NodeKind::ALL.iter().map(|&kind| self.references(kind)).collect();
        let mut lists = FastSet::default();
        let mut is_legal = [false; NodeKind::ALL.len()];
        let listed: FastSet<_> = metadata.named(b"llvm.dbg.cu").iter().copied().collect();
        if listed.iter().any(|&unit| metadata.kind_of(unit) != Some(NodeKind::CompileUnit)) {
            self.note_broken(Error::new(
                ErrorKind::Parse,
                "!llvm.dbg.cu lists what is no `DICompileUnit`",
            ));
        }
        while let Some(id) = self.next_reached() {
            let Some(node) = metadata.as_node(id) else { continue };
            let (kind, slots) = (node.kind, metadata.slots_of(node));
            if kind == NodeKind::Location
                && is_legal[kind as usize]
                && self.is_plain_location(id, slots)
            {
                continue;
            }
            if kind.elements() == Some(Sort::Ref) {
                for element in slots.starting_at(kind.fields().len()) {
                    self.debug.reach(element);
                }
            }
            if kind == NodeKind::Tuple {
                continue;
            }
            if !std::mem::replace(&mut is_legal[kind as usize], true) {
                self.legal(Capability::DebugInfo)?;
                self.legal_in(kind.releases(), kind.name())?;
            }
            let mut outcome = self
                .fields(slots, &references[kind as usize], &mut lists)
                .and_then(|()| self.node(id, kind, slots));
            if kind == NodeKind::CompileUnit && !listed.contains(&id) {
                outcome = Err(Error::new(ErrorKind::Parse, "!llvm.dbg.cu does not list it"));
            }
            if let Err(error) = outcome {
                self.note_broken(error.context(format_args!("in a `{}`", kind.name())));
            }
        }
        Ok(())
    }

    /// The rules for the commonest node, with no word on which of them it breaks.
    #[inline]
    fn is_plain_location(&mut self, id: MdId, slots: Slots) -> bool {
        const KIND: NodeKind = NodeKind::Location;
        let Some(scope) = slots.field(KIND, Field::Scope).reference() else { return false };
        const SCOPES: Allowed = allowed(KIND, Field::Scope).0;
        const CALLS: Allowed = allowed(KIND, Field::InlinedAt).0;
        SCOPES.admits(self.debug.reach(scope.into()))
            & CALLS.admits(self.debug.reach(slots.field(KIND, Field::InlinedAt)))
            & (self.debug.mark(scope).detail != Detail::Declaration)
            && self.subprogram_of(id).is_some()
    }

    #[inline]
    fn next_reached(&mut self) -> Option<MdId> {
        let debug = &mut self.debug;
        debug.waiting.pop().or_else(|| {
            debug.ahead =
                debug.marks[1..][..debug.ahead].iter().rposition(|mark| mark.is_reached)?;
            Some(MdId::new(debug.ahead))
        })
    }

    #[inline(always)]
    fn class_of(&self, id: Option<MdId>) -> Class {
        id.map_or(Class::NULL, |id| self.debug.mark(id).class)
    }

    /// The fields that are written, apart from strings, which the readers check.
    fn references(&self, kind: NodeKind) -> Vec<Reference> {
        let mut references = Vec::new();
        for (position, spec) in kind.fields().iter().enumerate() {
            let is_written =
                self.dialect.is_none_or(|dialect| spec.releases.contains(dialect.release()));
            if is_written && matches!(spec.sort, Sort::Ref | Sort::Bound) {
                let (node, elements) = allowed(kind, spec.field);
                references.push(Reference { position, field: spec.field, node, elements });
            }
        }
        references
    }

    /// `lists` are the long ones that have passed, each with the field that holds it.
    #[inline]
    fn fields(
        &mut self,
        slots: Slots,
        references: &[Reference],
        lists: &mut FastSet<(MdId, Field)>,
    ) -> Result<()> {
        const SHORT_LIST: usize = 16;
        let metadata = &self.module.metadata;
        for reference in references {
            let slot = slots.at(reference.position);
            require!(
                reference.node.admits(self.debug.reach(slot)),
                "its `{}` is of the wrong kind",
                reference.field.name()
            );
            if reference.elements.0 != Allowed::ALL.0
                && let Some(id) = slot.reference()
                && (metadata.slots(id).len() <= SHORT_LIST || lists.insert((id, reference.field)))
            {
                require!(
                    metadata
                        .elements(id)
                        .all(|element| reference.elements.admits(self.class_of(element))),
                    "an element of its `{}` is of the wrong kind",
                    reference.field.name()
                );
            }
        }
        Ok(())
    }

    fn node(&mut self, id: MdId, kind: NodeKind, slots: Slots) -> Result<()> {
        let metadata = &self.module.metadata;
        let get = |field| slots.field(kind, field);
        let has = |field| get(field) != Slot(0);
        if let tags @ [_, ..] = tags(kind)
            && self.holds(releases!(3.2, 22))
        {
            require!(
                tags.contains(&get(Field::Tag).0),
                "it cannot have the tag {:#x}",
                get(Field::Tag).0
            );
        }
        match kind {
            NodeKind::Expression => self.expression(metadata.expression(id))?,
            NodeKind::Subprogram => self.subprogram(id, slots)?,
            NodeKind::Location | NodeKind::LexicalBlock | NodeKind::LexicalBlockFile => {
                let scope = get(Field::Scope).reference();
                let declares = |scope: MdId| self.debug.mark(scope).detail == Detail::Declaration;
                require!(!scope.is_some_and(declares), "its scope is only a declaration");
                require!(self.subprogram_of(id).is_some(), "it is in no `DISubprogram`");
            }
            NodeKind::CompileUnit => {
                let file = get(Field::File).reference();
                require!(
                    file.is_some_and(|file| metadata.field(file, Field::Filename) != Slot(0)),
                    "its file has no name"
                );
            }
            NodeKind::File => {
                let digits = match get(Field::ChecksumKind).0 {
                    1 => 32,
                    2 => 40,
                    3 => 64,
                    _ => return Ok(()),
                };
                let checksum =
                    get(Field::Checksum).reference().and_then(|text| metadata.as_string(text));
                require!(
                    !self.holds(releases!(7))
                        || checksum
                            .is_none_or(|text| text.len() == digits
                                && text.iter().all(u8::is_ascii_hexdigit)),
                    "its checksum is malformed"
                );
            }
            NodeKind::Subrange => {
                let has_both = has(Field::Count) && has(Field::UpperBound);
                require!(
                    !has_both || !self.holds(releases!(11)),
                    "it has both a count and an upper bound"
                );
                let count = get(Field::Count)
                    .reference()
                    .and_then(|count| self.module.as_i64(metadata.as_value(count)?));
                require!(count.is_none_or(|count| count >= -1), "its count is negative");
            }
            NodeKind::GenericSubrange => require!(
                has(Field::LowerBound)
                    && has(Field::Stride)
                    && !(has(Field::Count) && has(Field::UpperBound)),
                "it needs a lower bound and a stride, and cannot have both a count and an upper bound"
            ),
            NodeKind::GlobalVariable => {
                require!(has(Field::Type) || !has(Field::IsDefinition), "it has no type")
            }
            NodeKind::LocalVariable => {
                let ty = get(Field::Type).reference().and_then(|ty| metadata.kind_of(ty));
                require!(
                    ty != Some(NodeKind::SubroutineType) || !self.holds(releases!(8)),
                    "its type is that of a function"
                );
            }
            NodeKind::GlobalVariableExpression => {
                if let (Some(variable), Some(expression)) =
                    (get(Field::Var).reference(), get(Field::Expr).reference())
                {
                    self.fragment(variable, expression)?;
                }
            }
            NodeKind::DerivedType => {
                let is_pointer = tag::OF_POINTERS.contains(&get(Field::Tag).0);
                require!(
                    is_pointer || !has(Field::DwarfAddressSpace),
                    "only a pointer or a reference has an address space"
                );
            }
            NodeKind::CompositeType => {
                let is_array = get(Field::Tag).0 == tag::ARRAY;
                require!(
                    !has(Field::Discriminator) || get(Field::Tag).0 == tag::VARIANT_PART,
                    "only a variant part has a discriminator"
                );
                require!(
                    is_array
                        || ![Field::DataLocation, Field::Associated, Field::Allocated, Field::Rank]
                            .into_iter()
                            .any(has),
                    "it has a field that only an array can have"
                );
                require!(
                    !is_array || has(Field::BaseType) || !self.holds(releases!(17)),
                    "an array needs a base type"
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn subprogram(&mut self, id: MdId, slots: Slots) -> Result<()> {
        let metadata = &self.module.metadata;
        let get = |field| slots.field(NodeKind::Subprogram, field).reference();
        require!(
            get(Field::File).is_some() || slots.field(NodeKind::Subprogram, Field::Line).0 == 0,
            "it has a line but no file"
        );
        require!(
            get(Field::Declaration)
                .is_none_or(|declared| self.debug.mark(declared).detail == Detail::Declaration),
            "its declaration is a definition"
        );
        require!(
            get(Field::Unit).is_some() == is_definition(slots),
            "a definition needs a unit, and a declaration can have none"
        );
        let retained = get(Field::RetainedNodes).filter(|_| self.holds(releases!(22)));
        for node in retained.into_iter().flat_map(|list| metadata.references(list)) {
            if matches!(
                metadata.kind_of(node),
                Some(NodeKind::LocalVariable | NodeKind::Label | NodeKind::ImportedEntity)
            ) {
                let owner = match metadata.kind_of(node) {
                    Some(NodeKind::ImportedEntity) => {
                        metadata.field(node, Field::Scope).reference()
                    }
                    _ => Some(node),
                };
                let owner = owner.and_then(|owner| self.subprogram_of(owner));
                require!(owner == Some(id), "it retains a node of another subprogram");
            }
        }
        Ok(())
    }

    fn expression(&self, slots: &[Slot]) -> Result<()> {
        // The catalog starts with LLVM 5, and the parser gives older operators their form there.
        let newest = self.era.last.max(Release::major(5));
        let mut operations = expression_operations(slots).peekable();
        while let Some(operation) = operations.next() {
            let code = operation[0].0;
            let known = Operator::of(code);
            // LLVM looks no further than a register.
            if known.name.is_empty() && known.releases.contains(newest) {
                break;
            }
            require!(
                known.releases.contains(newest) && operation.len() == 1 + known.operands,
                "the operator {code:#x} is unknown or lacks an operand"
            );
            self.legal_in(known.releases, known.name)?;
            let next = operations.peek().map(|next| next[0].0);
            require!(code != operator::FRAGMENT || next.is_none(), "a fragment must come last");
            require!(
                code != operator::STACK_VALUE || next.is_none_or(|next| next == operator::FRAGMENT),
                "only a fragment can follow `DW_OP_stack_value`"
            );
        }
        Ok(())
    }

    /// A fragment is a true part of its variable.
    pub(super) fn fragment(&self, variable: MdId, expression: MdId) -> Result<()> {
        /// Of typedefs and qualifiers, which have no size of their own.
        const LONGEST_CHAIN: usize = 32;
        let metadata = &self.module.metadata;
        let slots = metadata.expression(expression);
        let [.., Slot(operator::FRAGMENT), Slot(offset), Slot(bits)] = *slots else {
            return Ok(());
        };
        let is_artificial = metadata.field(variable, Field::Flags).0 & dwarf::ARTIFICIAL != 0;
        let base = |&ty: &MdId| {
            metadata
                .field(ty, Field::BaseType)
                .reference()
                .filter(|_| metadata.kind_of(ty) == Some(NodeKind::DerivedType))
        };
        let chain = std::iter::successors(metadata.field(variable, Field::Type).reference(), base);
        let size = chain
            .take(LONGEST_CHAIN)
            .map(|ty| metadata.field(ty, Field::Size).0)
            .find(|&size| size > 0);
        if let Some(size) = size.filter(|_| !is_artificial) {
            require!(
                offset.saturating_add(bits) <= size && bits != size,
                "its fragment is not a part of the variable"
            );
        }
        Ok(())
    }
}

#[inline]
pub(super) fn is_definition(subprogram: Slots) -> bool {
    subprogram.field(NodeKind::Subprogram, Field::SpFlags).0 & subprogram_flags::DEFINITION != 0
}
