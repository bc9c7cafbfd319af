//! Metadata: references, attachments, debug records, and the numbered nodes at the end.

use super::Writer;
use super::constants::{Typed, typed_list};
use super::pieces::{MetadataName, Piece, Quoted, list, put, when};
use crate::translate::catalog::NodeKind;
use crate::translate::dialect::{Capability, Record, Syntax};
use crate::translate::model::{
    Arena, Attachment, DebugKind, DebugRecord, FastMap, InstId, Location, MdId, Metadata, Module,
    Slot, Value,
};

pub(super) struct MetadataNumbers {
    nodes: Arena<MdId, Option<u32>>,
    locations: FastMap<Location, u32>,
    /// By number.
    entries: Vec<Entry>,
    waiting: Vec<MdId>,
}

#[derive(Clone, Copy)]
enum Entry {
    Node(MdId),
    Location(Location),
}

impl MetadataNumbers {
    pub fn new(module: &Module) -> Self {
        Self {
            nodes: Arena::filled(module.metadata.len(), None),
            locations: FastMap::default(),
            entries: Vec::new(),
            waiting: Vec::new(),
        }
    }

    fn add(&mut self, entry: Entry) -> u32 {
        self.entries.push(entry);
        self.entries.len() as u32 - 1
    }
}

/// A reference, without the word `metadata` before it.
impl Piece for MdId {
    #[inline]
    fn put(self, writer: &mut Writer) {
        if writer.is_too_long() {
            return;
        }
        let table = &writer.module.metadata;
        match table[self] {
            Metadata::String(_) => {
                put!(writer, "!", Quoted(table.as_string(self).unwrap_or_default()))
            }
            Metadata::Value(value) if writer.is_gone(value) => put!(writer, "null"),
            Metadata::Value(value) => put!(writer, Typed(value)),
            Metadata::Node(node) => match writer.number_node(self) {
                Some(number) => put!(writer, "!", number),
                None => writer.debug_node(self, node.kind),
            },
        }
    }
}

/// A reference within a node.
impl Piece for Slot {
    fn put(self, writer: &mut Writer) {
        let Some(id) = self.reference() else { return put!(writer, "null") };
        let is_value = writer.module.metadata.as_value(id).is_some();
        put!(writer, when(!is_value, writer.metadata_type()), id);
    }
}

impl Piece for &Location {
    #[inline]
    fn put(self, writer: &mut Writer) {
        // Locations that differ only in what the dialect lacks are one.
        let mut location = *self;
        location.implicit &= writer.has(Record::ImplicitCode);
        if !writer.has(Record::SourceAtoms) {
            (location.atom_group, location.atom_rank) = (0, 0);
        }
        if let Some(&number) = writer.metadata.locations.get(&location) {
            return put!(writer, "!", number);
        }
        let number = writer.metadata.add(Entry::Location(location));
        writer.metadata.locations.insert(location, number);
        for node in [self.scope].into_iter().chain(self.inlined_at) {
            writer.number_node(node);
        }
        put!(writer, "!", number);
    }
}

/// Where a debug record says that its variable is.
struct Place<'a> {
    values: &'a [Value],
    is_list: bool,
}

impl Piece for Place<'_> {
    fn put(self, writer: &mut Writer) {
        match self.values {
            &[value] if !self.is_list => match value.as_metadata() {
                Some(node) => put!(writer, node),
                None => put!(writer, Typed(value)),
            },
            values => put!(writer, "!DIArgList(", typed_list(values), ")"),
        }
    }
}

impl Writer<'_> {
    fn metadata_type(&self) -> Option<&'static str> {
        when(!self.has(Syntax::UntypedMetadata), "metadata ")
    }

    fn is_gone(&self, value: Value) -> bool {
        let global = self.module.global_under_casts(value);
        global.is_some_and(|global| self.module.globals[global].is_removed())
    }

    /// Numbers a node and all that it leads to. `None` for what is written where it is used.
    #[inline]
    pub(super) fn number_node(&mut self, root: MdId) -> Option<u32> {
        if self.metadata.nodes[root].is_none() {
            self.number_new_nodes(root);
        }
        self.metadata.nodes[root]
    }

    fn number_new_nodes(&mut self, root: MdId) {
        let table = &self.module.metadata;
        let inline = self.has(Syntax::InlineExpressions).then_some(NodeKind::Expression);
        self.metadata.waiting.push(root);
        while let Some(id) = self.metadata.waiting.pop() {
            let Some(kind) = table.kind_of(id).filter(|&kind| Some(kind) != inline) else {
                continue;
            };
            if self.metadata.nodes[id].is_none() {
                self.metadata.nodes[id] = Some(self.metadata.add(Entry::Node(id)));
                for (position, slot) in table.slots(id).iter().enumerate().rev() {
                    let is_written =
                        kind.fields().get(position).is_none_or(|spec| self.has_field(spec));
                    if is_written && kind.sort_at(position).is_reference() {
                        self.metadata.waiting.extend(slot.reference());
                    }
                }
            }
        }
    }

    #[inline]
    pub(super) fn attachments(&mut self, attachments: &[Attachment], separator: &str) {
        let kinds = &self.module.metadata.kinds;
        for attachment in attachments {
            put!(self, separator, MetadataName(&kinds[attachment.kind]), " ", attachment.node);
        }
    }

    /// As a record, or as the call that stood for one before.
    pub(super) fn debug_record(&mut self, inst: InstId, record: DebugRecord) {
        let body = self.body;
        let location = body.location_of(inst);
        let is_call = !self.has(Capability::DebugRecords);
        let (start, mark) =
            if is_call { ("  call void @llvm.dbg.", "metadata ") } else { ("    #dbg_", "") };
        let next = (", ", mark);
        put!(self, start, record.kind.name(), "(", mark);

        let operands = body.operands(inst);
        let is_assignment = matches!(record.kind, DebugKind::Assign { .. });
        let (values, address) =
            operands.split_at(operands.len().saturating_sub(is_assignment.into()));
        if record.kind != DebugKind::Label {
            let has_offset =
                record.kind == DebugKind::Value && self.has(Capability::DebugValueOffset);
            put!(
                self,
                Place { values, is_list: record.arg_list },
                when(has_offset, ", i64 0"),
                next
            );
        }
        put!(self, record.variable, record.expression.map(|expression| (next, expression)));
        if let DebugKind::Assign { id, address_expression } = record.kind {
            put!(
                self,
                next,
                id,
                next,
                Place { values: address, is_list: false },
                next,
                address_expression
            );
        }
        if is_call {
            put!(self, ")", location.map(|location| (", !dbg ", location)));
        } else {
            put!(self, location.map(|location| (", ", location)), ")");
        }
    }

    pub(super) fn all_metadata(&mut self) {
        let table = &self.module.metadata;
        put!(self, when(!table.named.is_empty(), "\n"));
        for named in &table.named {
            put!(
                self,
                MetadataName(&named.name),
                " = !{",
                list(named.nodes.iter().copied()),
                "}\n"
            );
        }
        let mut number = 0;
        while let Some(&entry) = self.metadata.entries.get(number) {
            put!(self, when(number == 0, "\n"), "!", number, " = ");
            match entry {
                Entry::Node(id) => self.node(id),
                Entry::Location(location) => self.location(location),
            }
            put!(self, "\n");
            number += 1;
        }
    }

    fn node(&mut self, id: MdId) {
        let table = &self.module.metadata;
        let Some(node) = table.as_node(id) else { return };
        put!(self, self.metadata_type(), when(node.distinct, "distinct "));
        match node.kind {
            NodeKind::Tuple => put!(self, "!{", list(table.slots(id).iter()), "}"),
            kind => self.debug_node(id, kind),
        }
    }
}
