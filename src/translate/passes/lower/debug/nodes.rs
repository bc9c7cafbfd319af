//! The nodes that describe types, scopes and variables.

use crate::translate::catalog::dwarf::tag;
use crate::translate::catalog::{Field, LossClass, NodeKind, Releases, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{FastSet, MdId, MetadataTable, Module, Slot, TypeId};
use crate::translate::rewrite::Losses;
use crate::translate::verify::is_scope;

/// A value of a field, the releases that have it, and the nearest value that all have.
const NEWER_VALUES: &[(NodeKind, Field, u64, Releases, u64)] = &[
    (NodeKind::DerivedType, Field::Tag, tag::SET, releases!(13), tag::TYPEDEF),
    (NodeKind::DerivedType, Field::Tag, tag::IMMUTABLE, releases!(14), tag::CONST),
    (NodeKind::DerivedType, Field::Tag, tag::VARIABLE, releases!(18), tag::MEMBER),
    (NodeKind::DerivedType, Field::Tag, tag::TEMPLATE_ALIAS, releases!(19), tag::TYPEDEF),
    (NodeKind::DerivedType, Field::Tag, tag::POINTER_AUTHENTICATION, releases!(19), tag::TYPEDEF),
    (NodeKind::CompositeType, Field::Tag, tag::NAMELIST, releases!(14), tag::STRUCTURE),
    (NodeKind::CompositeType, Field::Tag, tag::VARIANT, releases!(21), tag::STRUCTURE),
    // `DebugDirectivesOnly` becomes `LineTablesOnly`.
    (NodeKind::CompileUnit, Field::EmissionKind, 3, releases!(8), 2),
    // `Apple` becomes `Default`.
    (NodeKind::CompileUnit, Field::NameTableKind, 3, releases!(17), 0),
];

/// Bits of `flags` and `spFlags`, with the releases that give them their present meaning.
const NEWER_BITS: &[(Field, u64, Releases)] = &[
    (Field::Flags, 0b1111 << 22, releases!(7)),
    (Field::Flags, 0b111 << 27, releases!(8)),
    (Field::Flags, 1 << 26, releases!(9)),
    (Field::Flags, 1 << 15, releases!(10)),
    (Field::Flags, 1 << 30, releases!(22)),
    (Field::SpFlags, 0b111 << 5, releases!(9)),
    (Field::SpFlags, 0b101 << 9, releases!(10)),
];

/// `DW_LNAME` codes with the `DW_LANG` code of the language: C++, Fortran, Objective-C,
/// Objective-C++, OpenCL, Rust and Swift. Any other is described as C.
const LANGUAGES: &[(u64, u64)] = &[
    (0x04, 0x21),
    (0x0b, 0x23),
    (0x14, 0x10),
    (0x15, 0x11),
    (0x17, 0x15),
    (0x1c, 0x1c),
    (0x1d, 0x1e),
];
const C11: u64 = 0x1d;

/// LLVM 7 has them too, but loses the discriminator as it reads, and then crashes.
const VARIANT_PARTS: Releases = releases!(8);

const SHA256: u64 = 3;
const UNSIGNED_ENCODING: u64 = 0x07;
const UNKNOWN_COUNT: i64 = -1;

pub(super) fn lower(
    module: &mut Module,
    target: &Target,
    lost_expressions: &FastSet<MdId>,
    losses: &mut Losses,
) {
    let lacking_fields = |kind: &NodeKind| {
        let fields = kind.fields().iter().enumerate();
        fields
            .filter(|(_, spec)| !target.within(spec.releases))
            .map(|(at, spec)| (at, spec.field))
            .collect()
    };
    let lacking_fields: Vec<Vec<_>> = NodeKind::ALL.iter().map(lacking_fields).collect();
    let lacking_bits = [Field::Flags, Field::SpFlags].map(|field| {
        let lacking = NEWER_BITS.iter().filter(|row| row.0 == field && !target.within(row.2));
        (field, lacking.fold(0, |all, row| all | row.1))
    });
    if !target.within(VARIANT_PARTS) {
        make_members_of_variant_parts(&mut module.metadata);
    }
    for id in module.metadata.ids() {
        let Some(kind) = module.metadata.kind_of(id) else { continue };
        if matches!(kind, NodeKind::Tuple | NodeKind::Expression | NodeKind::AssignId) {
            continue;
        }
        let slots = module.metadata.slots(id);
        for &(position, field) in &lacking_fields[kind as usize] {
            if slots.at(position) != Slot(0) {
                losses.note_as(LossClass::DebugInfo, "debug info field", field.name());
            }
        }
        if target.is_older() && !matches!(kind, NodeKind::Location | NodeKind::LexicalBlock) {
            Node { module, target, losses, lacking_bits: &lacking_bits, id }
                .lower(kind, lost_expressions);
        }
    }
    if target.is_older() && target.within(releases!(7, 17)) {
        drop_partial_sources(&mut module.metadata, losses);
    }
}

/// A variant part becomes a union, which unlike it is only described as the type of a member.
fn make_members_of_variant_parts(metadata: &mut MetadataTable) {
    for owner in metadata.nodes_of(|kind| kind == NodeKind::CompositeType) {
        let Some(list) = metadata.field(owner, Field::Elements).reference() else { continue };
        let is_part =
            |metadata: &MetadataTable, id| metadata.field(id, Field::Tag).0 == tag::VARIANT_PART;
        if !metadata.references(list).any(|element| is_part(metadata, element)) {
            continue;
        }
        let mut elements: Vec<_> = metadata.references(list).collect();
        for part in &mut elements {
            if is_part(metadata, *part) {
                let fields = [
                    (Field::Tag, Slot(tag::MEMBER)),
                    (Field::Scope, owner.into()),
                    (Field::BaseType, (*part).into()),
                    (Field::Size, metadata.field(*part, Field::Size)),
                ];
                *part = metadata.node(NodeKind::DerivedType, false, &fields);
            }
        }
        let elements = metadata.tuple(elements);
        metadata.set_field(owner, Field::Elements, elements.into());
    }
}

/// Before LLVM 18 either all files of a unit have their text or none has.
fn drop_partial_sources(metadata: &mut MetadataTable, losses: &mut Losses) {
    let files = metadata.nodes_of(|kind| kind == NodeKind::File).into_iter();
    let (with, without): (Vec<_>, Vec<_>) =
        files.partition(|&file| metadata.field(file, Field::Source) != Slot(0));
    for file in with.into_iter().filter(|_| !without.is_empty()) {
        metadata.set_field(file, Field::Source, Slot(0));
        losses.note_as(LossClass::DebugInfo, "debug info field", Field::Source.name());
    }
}

/// Adds `item` to a list of `owner`, which other nodes may share.
fn append(metadata: &mut MetadataTable, owner: MdId, list: Field, item: MdId) {
    let present = metadata.field(owner, list).reference();
    let items = present.into_iter().flat_map(|list| metadata.references(list));
    let all = metadata.tuple(items.chain([item]).collect::<Vec<_>>());
    metadata.set_field(owner, list, all.into());
}

struct Node<'a> {
    module: &'a mut Module,
    target: &'a Target,
    losses: &'a mut Losses,
    /// The bits of each field of flags that the dialect lacks.
    lacking_bits: &'a [(Field, u64); 2],
    id: MdId,
}

impl Node<'_> {
    fn get(&self, field: Field) -> Slot {
        self.module.metadata.field(self.id, field)
    }

    fn set(&mut self, field: Field, slot: Slot) {
        self.module.metadata.set_field(self.id, field, slot);
    }

    /// Sets a field to something that says less.
    fn degrade(&mut self, field: Field, slot: Slot) {
        self.losses.note_as(LossClass::DebugInfo, "debug info field", field.name());
        self.set(field, slot);
    }

    fn lower(&mut self, mut kind: NodeKind, lost_expressions: &FastSet<MdId>) {
        if !self.target.within(kind.releases()) {
            kind = self.stand_in(kind);
        }
        self.lower_values(kind);
        match kind {
            NodeKind::Subrange => self.lower_subrange(lost_expressions),
            NodeKind::Subprogram => self.lower_retained_nodes(),
            NodeKind::CompileUnit => self.lower_language(),
            NodeKind::File
                if self.get(Field::ChecksumKind).0 == SHA256
                    && !self.target.within(releases!(11)) =>
            {
                self.set(Field::ChecksumKind, Slot(0));
                self.degrade(Field::Checksum, Slot(0));
            }
            NodeKind::GlobalVariable
                if self.get(Field::Name) == Slot(0) && !self.target.within(releases!(15)) =>
            {
                let name = self.module.metadata.string(b".str");
                self.set(Field::Name, name.into());
            }
            NodeKind::CompositeType => self.lower_composite(lost_expressions),
            _ => {}
        }
    }

    fn lower_composite(&mut self, lost_expressions: &FastSet<MdId>) {
        for field in [Field::DataLocation, Field::Associated, Field::Allocated, Field::Rank] {
            if self.get(field).reference().is_some_and(|node| lost_expressions.contains(&node)) {
                self.degrade(field, Slot(0));
            }
        }
        if self.get(Field::Tag).0 == tag::VARIANT_PART && !self.target.within(VARIANT_PARTS) {
            self.degrade(Field::Tag, Slot(tag::UNION));
            if let Some(discriminator) = self.get(Field::Discriminator).reference() {
                self.set(Field::Discriminator, Slot(0));
                append(&mut self.module.metadata, self.id, Field::Elements, discriminator);
            }
        }
        if matches!(self.get(Field::Tag).0, tag::CLASS | tag::UNION)
            && !self.target.within(releases!(14))
        {
            self.name_a_file();
        }
    }

    /// Older verifiers insist on one for a class or a union.
    fn name_a_file(&mut self) {
        let metadata = &mut self.module.metadata;
        let file = metadata.field(self.id, Field::File).reference();
        if file.is_none_or(|file| metadata.field(file, Field::Filename) == Slot(0)) {
            let name = metadata.string(b"<unknown>");
            let file = metadata.node(NodeKind::File, false, &[(Field::Filename, name.into())]);
            self.set(Field::File, file.into());
        }
    }

    fn lower_values(&mut self, kind: NodeKind) {
        for &(_, field, value, releases, older) in NEWER_VALUES.iter().filter(|row| row.0 == kind) {
            if !self.target.within(releases) && self.get(field).0 == value {
                self.degrade(field, Slot(older));
            }
        }
        for &(field, lacking) in self.lacking_bits {
            let bits = self.get(field).0;
            if bits & lacking != 0 {
                self.degrade(field, Slot(bits & !lacking));
            }
        }
    }

    /// Turns the node into one of an older kind, with the fields that the two share.
    fn stand_in(&mut self, kind: NodeKind) -> NodeKind {
        let (older, fixed): (_, &[_]) = match kind {
            NodeKind::GenericSubrange => (NodeKind::Subrange, &[]),
            NodeKind::CommonBlock => (NodeKind::Namespace, &[]),
            NodeKind::SubrangeType => {
                // LLVM lets it have any node for its scope and its file, unlike a typedef.
                if !is_scope(&self.module.metadata, self.get(Field::Scope).reference()) {
                    self.degrade(Field::Scope, Slot(0));
                }
                let file = self.get(Field::File).reference();
                if file
                    .is_some_and(|file| self.module.metadata.kind_of(file) != Some(NodeKind::File))
                {
                    self.degrade(Field::File, Slot(0));
                }
                (NodeKind::DerivedType, &[(Field::Tag, tag::TYPEDEF)])
            }
            NodeKind::FixedPointType | NodeKind::StringType => (
                NodeKind::BasicType,
                &[(Field::Tag, tag::BASE_TYPE), (Field::Encoding, UNSIGNED_ENCODING)],
            ),
            // Nothing refers to a label once the records and the retained nodes are lowered.
            _ => return kind,
        };
        self.losses.note_as(LossClass::DebugInfo, "debug info node", kind.name());
        let slots: Vec<_> = older.fields().iter().map(|spec| self.get(spec.field)).collect();
        let node = self.module.metadata.make_node(older, false, &slots);
        self.module.metadata.set(self.id, node);
        fixed.iter().for_each(|&(field, value)| self.set(field, Slot(value)));
        older
    }

    fn constant(&self, field: Field) -> Option<i64> {
        self.module.as_i64(self.module.metadata.as_value(self.get(field).reference()?)?)
    }

    fn bound(&mut self, number: i64) -> Slot {
        let constant = self.module.int(TypeId::I64, number.into());
        self.module.metadata.value(constant).into()
    }

    fn lower_subrange(&mut self, lost_expressions: &FastSet<MdId>) {
        for field in [Field::Count, Field::LowerBound, Field::UpperBound, Field::Stride] {
            let Some(bound) = self.get(field).reference() else { continue };
            let releases = match (field, self.module.metadata.kind_of(bound)) {
                (_, None) => Releases::ALWAYS,
                (Field::Count, Some(NodeKind::Expression)) => releases!(13),
                (Field::Count, _) => releases!(7),
                _ => releases!(11),
            };
            if !self.target.within(releases) || lost_expressions.contains(&bound) {
                self.degrade(field, Slot(0));
            }
        }
        let has_upper_bound =
            self.get(Field::UpperBound) != Slot(0) && self.target.within(releases!(11));
        if self.get(Field::Count) == Slot(0)
            && !has_upper_bound
            && !self.target.within(releases!(19))
        {
            let bounds = self.constant(Field::UpperBound).zip(self.constant(Field::LowerBound));
            let count = bounds.and_then(|(upper, lower)| upper.checked_sub(lower)?.checked_add(1));
            let count = self.bound(count.map_or(UNKNOWN_COUNT, |count| count.max(0)));
            self.set(Field::Count, count);
        }
    }

    /// Later releases keep more sorts of local things alive through their function.
    fn lower_retained_nodes(&mut self) {
        let Some(list) = self.get(Field::RetainedNodes).reference() else { return };
        let metadata = &self.module.metadata;
        let belongs = |node: &MdId| {
            self.target.within(metadata.kind_of(*node).unwrap_or(NodeKind::Tuple).retained_in())
        };
        if metadata.references(list).all(|node| belongs(&node)) {
            return;
        }
        let (kept, others): (Vec<_>, Vec<_>) = metadata.references(list).partition(belongs);
        let kept = self.module.metadata.tuple(kept);
        self.set(Field::RetainedNodes, kept.into());
        for node in others {
            match self.module.metadata.kind_of(node) {
                Some(NodeKind::GlobalVariableExpression) => self.add_to_unit(Field::Globals, node),
                Some(NodeKind::ImportedEntity) => self.add_to_unit(Field::Imports, node),
                kind => self.losses.note_as(
                    LossClass::DebugInfo,
                    "debug info node",
                    kind.map_or("", NodeKind::name),
                ),
            }
        }
    }

    fn add_to_unit(&mut self, list: Field, node: MdId) {
        if let Some(unit) = self.get(Field::Unit).reference() {
            append(&mut self.module.metadata, unit, list, node);
        }
    }

    fn lower_language(&mut self) {
        let name = self.get(Field::LanguageName).0;
        if name != 0 && !self.target.within(releases!(22)) {
            let language = LANGUAGES.iter().find(|pair| pair.0 == name).map_or(C11, |pair| pair.1);
            self.set(Field::Language, Slot(language));
            self.set(Field::LanguageName, Slot(0));
        }
    }
}
