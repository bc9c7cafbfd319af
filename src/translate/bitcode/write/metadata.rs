//! The module's metadata: kinds, strings, constants, nodes, names and what globals have attached.

use super::{ID_WIDTH, Writer};
use crate::error::{Result, fail};
use crate::translate::bitcode::records::codes::{block, metadata as code};
use crate::translate::bitcode::records::{
    Column, LANGUAGE_NAME, NODE_LAYOUTS, NodeLayout, Place, STRING_LENGTH_WIDTH, encode_zigzag,
};
use crate::translate::bitcode::stream::BitWriter;
use crate::translate::catalog::{Field, NodeKind, Release, Sort, subprogram_flags};
use crate::translate::dialect::Syntax;
use crate::translate::model::{
    Attachment, ConstKind, MdId, Metadata, Module, Node, Slot, Slots, TypeId, Value,
    has_size_expression,
};

/// The layout of each kind of node whose sizes are constants, by the kind's index.
pub(super) fn usual_layouts(release: Release) -> Vec<Option<&'static NodeLayout>> {
    NodeKind::ALL.iter().map(|&kind| layouts_of(kind, release).next()).collect()
}

fn layouts_of(kind: NodeKind, release: Release) -> impl Iterator<Item = &'static NodeLayout> {
    NODE_LAYOUTS
        .iter()
        .filter(move |layout| layout.kind == kind && layout.releases.contains(release))
}

impl Writer<'_> {
    pub(super) fn write_metadata(&mut self) -> Result<()> {
        let metadata = &self.module.metadata;
        self.stream.enter(block::METADATA_KINDS, ID_WIDTH);
        for kind in metadata.kinds.ids() {
            if self.numbers.used_kinds[kind.index()] {
                self.push(kind.index() as u64);
                self.emit_text(code::KIND, &metadata.kinds[kind]);
            }
        }
        self.stream.leave();

        self.stream.enter(block::METADATA, ID_WIDTH);
        for position in self.write_strings()..self.numbers.metadata_order.len() {
            let id = self.numbers.metadata_order[position];
            match metadata[id] {
                Metadata::Node(node) => self.write_node(id, node)?,
                Metadata::Value(value) => self.write_wrapped(
                    self.module.type_of_constant(value),
                    self.numbers.constant(value),
                ),
                Metadata::String(_) => {}
            }
        }
        for named in &metadata.named {
            self.emit_text(code::NAME, &named.name);
            named.nodes.iter().for_each(|&node| self.push(self.numbers.metadata(node)));
            self.emit(code::NAMED);
        }
        for (id, global) in self.module.live_globals() {
            if global.body().is_none() && !global.attachments.is_empty() {
                self.push(self.numbers.constant(id.into()));
                self.push_attachments(&global.attachments);
                self.emit(code::GLOBAL_ATTACHMENT);
            }
        }
        self.stream.leave();
        Ok(())
    }

    /// Gives their count.
    fn write_strings(&mut self) -> usize {
        let metadata = &self.module.metadata;
        let strings: Vec<_> =
            self.numbers.metadata_order.iter().map_while(|&id| metadata.as_string(id)).collect();
        let mut lengths = BitWriter::new(&[]);
        let (mut count, mut bytes) = (0, 0);
        for string in &strings {
            lengths.vbr(string.len() as u64, STRING_LENGTH_WIDTH);
            count += 1;
            bytes += string.len();
        }
        if count > 0 {
            let lengths = lengths.finish();
            let operands = [count as u64, lengths.len() as u64];
            let parts = [&lengths[..]].into_iter().chain(strings);
            self.stream.blob_in_parts(code::STRINGS, &operands, lengths.len() + bytes, parts);
        }
        count
    }

    /// A value as metadata.
    pub(super) fn write_wrapped(&mut self, ty: TypeId, number: u32) {
        self.stream.record(code::VALUE, &[self.numbers.ty(ty).into(), number.into()]);
    }

    pub(super) fn push_attachments(&mut self, attachments: &[Attachment]) {
        for attachment in attachments {
            self.record.extend([
                attachment.kind.index() as u64,
                self.numbers.metadata(attachment.node).into(),
            ]);
        }
    }

    fn write_node(&mut self, id: MdId, node: Node) -> Result<()> {
        let slots = self.module.metadata.slots(id);
        let common = match node.kind {
            NodeKind::Location => self.write_common_location_node(node.distinct, slots),
            NodeKind::Tuple => self.write_common_tuple(node.distinct, slots),
            _ => None,
        };
        if common.is_some() {
            return Ok(());
        }
        if node.kind == NodeKind::Tuple {
            slots.iter().for_each(|slot| self.push(self.number_in(Sort::Ref, slot)));
            self.emit(if node.distinct { code::DISTINCT_TUPLE } else { code::TUPLE });
            return Ok(());
        }
        let layout = match self.usual_layouts[node.kind as usize] {
            _ if has_size_expression(&self.module.metadata, id) => self.layout(node.kind, true)?,
            Some(layout) => layout,
            None => self.layout(node.kind, false)?,
        };
        match self.with_old_main_flag(node.kind, slots) {
            Some(older) => self.write_laid_out(layout, node.distinct, Slots::Wide(&older)),
            None => self.write_laid_out(layout, node.distinct, slots),
        }
        Ok(())
    }

    /// A main program, for a release that marks it among the other flags.
    #[inline]
    fn with_old_main_flag(&self, kind: NodeKind, slots: Slots) -> Option<Vec<Slot>> {
        use subprogram_flags::{MAIN_SUBPROGRAM, OLD_MAIN_SUBPROGRAM};
        let (own, flags) = (kind.position(Field::SpFlags)?, kind.position(Field::Flags)?);
        if slots.at(own).0 & MAIN_SUBPROGRAM == 0 || self.dialect.has(Syntax::MainSubprogramFlag) {
            return None;
        }
        let mut older: Vec<_> = slots.iter().collect();
        older[own].0 &= !MAIN_SUBPROGRAM;
        older[flags].0 |= OLD_MAIN_SUBPROGRAM;
        Some(older)
    }

    pub(super) fn layout(
        &self,
        kind: NodeKind,
        size_references: bool,
    ) -> Result<&'static NodeLayout> {
        let release = self.dialect.release();
        let mut layouts = layouts_of(kind, release);
        let Some(first) = layouts.next() else {
            fail!(
                Unsupported,
                "dialect {} has no `{}`; {}",
                self.dialect,
                kind.name(),
                kind.releases().advice(release)
            );
        };
        Ok(size_references
            .then(|| layouts.find(|layout| layout.has_size_references()))
            .flatten()
            .unwrap_or(first))
    }

    pub(super) fn write_laid_out(&mut self, layout: &NodeLayout, distinct: bool, slots: Slots) {
        self.push(layout.header | u64::from(distinct));
        let release = self.dialect.release();
        for column in layout.columns {
            match column {
                Column::Plain(place) if place.releases.contains(release) => {
                    self.push(self.number_in(place.sort, slots.at(place.position)));
                }
                Column::Plain(_) => break,
                _ if self.push_column(layout.kind, *column, slots).is_none() => break,
                _ => {}
            }
        }
        if let Some(sort) = layout.kind.elements() {
            slots
                .starting_at(layout.kind.fields().len())
                .for_each(|slot| self.push(self.number_in(sort, slot)));
        }
        self.emit(layout.code);
    }

    #[inline]
    fn number_in(&self, sort: Sort, slot: Slot) -> u64 {
        if sort.is_reference() {
            self.numbers.optional_metadata(slot.reference()).into()
        } else {
            slot.0
        }
    }

    /// `None` where the record ends for this dialect.
    #[inline(never)]
    fn push_column(&mut self, kind: NodeKind, column: Column, slots: Slots) -> Option<()> {
        let (module, release) = (self.module, self.dialect.release());
        let slot =
            |place: Place| place.releases.contains(release).then(|| slots.at(place.position));
        let integer =
            |place: Place| module.metadata.as_value(slots.at(place.position).reference()?);
        let width = |place| {
            integer(place)
                .and_then(|value| module.types.int_bits(module.type_of_constant(value)))
                .unwrap_or(u64::BITS)
        };
        let number = match column {
            Column::Plain(place) | Column::Size(_, place) => {
                self.number_in(place.sort, slot(place)?)
            }
            Column::Trailing(place) => {
                self.number_in(place.sort, slot(place).filter(|&slot| slot != Slot(0))?)
            }
            Column::NonNull(place) => self.numbers.metadata(slot(place)?.reference()?).into(),
            Column::Bits(place, mask) => (slot(place)?.0 & mask) >> mask.trailing_zeros(),
            Column::HeaderBit(place) => {
                self.record[0] |= slot(place).unwrap_or_default().0 << 1;
                return Some(());
            }
            Column::Absent(place, absent) => slot(place)?.0.checked_sub(1).unwrap_or(absent),
            Column::Count(place) => {
                integer(place).and_then(|value| module.as_i64(value)).unwrap_or(-1) as u64
            }
            Column::Signed(place) => {
                encode_zigzag(integer(place).map_or(0, |value| self.as_word(value, kind, slots)))
            }
            Column::Width(place) => width(place).into(),
            Column::Words(place) => return integer(place).map(|value| _ = self.push_words(value)),
            Column::Wide(place) => {
                let at = self.record.len();
                self.push(width(place));
                self.record[at] |= (self.push_words(integer(place)?) as u64) << u32::BITS;
                return Some(());
            }
            Column::Language(language, name) => match slot(name).unwrap_or_default() {
                Slot(0) => slot(language)?.0,
                Slot(name) => name | LANGUAGE_NAME,
            },
            Column::Unused => 0,
        };
        self.push(number);
        Some(())
    }

    /// The lowest word of a bound or an enumerator, extended as its sign demands.
    fn as_word(&self, integer: Value, kind: NodeKind, slots: Slots) -> i64 {
        let Module { constants, .. } = self.module;
        let unsigned = kind.position(Field::IsUnsigned).is_some_and(|at| slots.at(at) != Slot(0));
        match constants.kind_of(integer) {
            Some(&ConstKind::WideInt(words)) => constants.words(words).next().unwrap_or(0) as i64,
            Some(&ConstKind::Int(bits)) if unsigned => bits as i64,
            _ => self.module.as_i64(integer).unwrap_or(0),
        }
    }
}
