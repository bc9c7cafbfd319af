//! Debug-info nodes, read by their layouts and brought into their newest form.

use super::Reader;
use super::fields::{Fields, damaged, unknown, words_of};
use super::types::integer_width;
use crate::error::{Result, fail};
use crate::translate::bitcode::records::{
    Column, LANGUAGE_NAME, NODE_LAYOUTS, Place, decode_zigzag,
};
use crate::translate::catalog::{Field, NodeKind, Sort, subprogram_flags};
use crate::translate::model::{MdId, Metadata, MetadataTable, Slot};

const OLDEST_READ: u32 = 5;
/// Those that every release writes, with the header.
pub(super) const LOCATION_COLUMNS: usize = 5;

impl Reader<'_> {
    pub(super) fn read_node(
        &mut self,
        code: u32,
        mut fields: Fields,
        slots: &mut Vec<Slot>,
    ) -> Result<()> {
        let header = fields.next()?;
        let mut layouts = NODE_LAYOUTS.iter().filter(|layout| layout.code == code).peekable();
        let kind = layouts.peek().ok_or_else(|| unknown("metadata record", code))?.kind;
        let Some(layout) = layouts.find(|layout| {
            (header ^ layout.header) & layout.header_mask == 0
                && fields.0.len() >= layout.least_columns
        }) else {
            if self.module.source_release <= OLDEST_READ {
                fail!(
                    NeedsHost,
                    "the bitcode is from a development build older than LLVM {OLDEST_READ}; have a newer LLVM rewrite it first, with `opt` or `Module::parse`"
                );
            }
            fail!(Parse, "a `{}` has a layout that no release from LLVM 5 on writes", kind.name());
        };
        slots.clear();
        slots.resize(kind.fields().len(), Slot(0));
        for column in layout.columns {
            let Some(&number) = fields.0.first() else { break };
            if let Column::Plain(place) = column {
                slots[place.position] = self.slot(place.sort, number)?;
                fields.optional();
            } else {
                self.read_column(*column, header, &mut fields, slots)?;
            }
        }
        if let Some(sort) = kind.elements() {
            fields
                .rest()
                .iter()
                .try_for_each(|&number| self.slot(sort, number).map(|slot| slots.push(slot)))?;
        }
        fields.finish()?;
        self.modernise(kind, slots);
        self.define_node(kind, header & 1 == 1 || kind == NodeKind::CompileUnit, slots)
    }

    /// Most nodes of optimised code are these, so they are read without their layout.
    #[inline]
    pub(super) fn read_location_node(&mut self, mut fields: Fields) -> Result<()> {
        let (header, line, column) = (fields.next()?, fields.next()?, fields.next()?);
        let scope = self.reference(fields.next()?)?;
        let inlined_at = self.optional_reference(fields.next()?)?;
        let (implicit, group, rank) = (fields.or_zero() != 0, fields.or_zero(), fields.or_zero());
        fields.finish()?;
        let is_node = |id| self.module.metadata.kind_of(id).is_some();
        self.tables.metadata.has_doubtful_field |=
            !(is_node(scope) && inlined_at.is_none_or(is_node));
        let [line, column, implicit, group, rank] =
            [line, column, implicit.into(), group, rank].map(Slot);
        let slots = [line, column, scope.into(), inlined_at.into(), implicit, group, rank];
        self.define_node(NodeKind::Location, header & 1 == 1, &slots)
    }

    #[inline(always)]
    fn slot(&mut self, sort: Sort, number: u64) -> Result<Slot> {
        Ok(match sort {
            Sort::Ref | Sort::Bound => self.optional_reference(number)?.into(),
            Sort::Text => {
                let text = self.optional_reference(number)?;
                self.tables.metadata.has_doubtful_field |=
                    text.is_some_and(|id| !matches!(self.module.metadata[id], Metadata::String(_)));
                text.into()
            }
            Sort::Bool => Slot((number != 0).into()),
            Sort::Signed => Slot(number as i32 as u64),
            Sort::Unsigned | Sort::Optional => Slot(number),
        })
    }

    #[inline]
    fn read_column(
        &mut self,
        column: Column,
        header: u64,
        fields: &mut Fields,
        slots: &mut [Slot],
    ) -> Result<()> {
        let (place, slot) = match column {
            Column::Plain(place) | Column::Trailing(place) => {
                (place, self.slot(place.sort, fields.next()?)?)
            }
            Column::NonNull(place) => (place, self.reference(fields.next()?)?.into()),
            Column::Bits(place, mask) => (
                place,
                Slot(slots[place.position].0 | fields.next()? << mask.trailing_zeros() & mask),
            ),
            Column::HeaderBit(place) => (place, Slot(header >> 1 & 1)),
            Column::Absent(place, absent) => (
                place,
                Slot(
                    Some(fields.next()?)
                        .filter(|&number| number != absent)
                        .map_or(0, |number| number.wrapping_add(1)),
                ),
            ),
            Column::Count(place) => (place, self.integer(u64::BITS.into(), &[fields.next()?])?),
            Column::Signed(place) => {
                (place, self.integer(u64::BITS.into(), &[decode_zigzag(fields.next()?)])?)
            }
            Column::Width(place) => {
                let bits = fields.next()?;
                // Only the name stands between the width and the words.
                (place, self.integer(bits, &words_of(fields.0.get(1..).unwrap_or_default()))?)
            }
            Column::Words(_) => return fields.take(fields.0.len() as u64).map(drop),
            Column::Wide(place) => {
                let both = fields.next()?;
                (
                    place,
                    self.integer((both as u32).into(), &words_of(fields.take(both >> u32::BITS)?))?,
                )
            }
            Column::Size(constant, expression) => {
                self.read_size(fields.next()?, constant, expression)?
            }
            Column::Language(language, name) => match fields.next()? {
                number if number & LANGUAGE_NAME == 0 => (language, Slot(number)),
                number => (name, Slot(number & !LANGUAGE_NAME)),
            },
            Column::Unused => return fields.next().map(drop),
        };
        slots[place.position] = slot;
        Ok(())
    }

    fn read_size(
        &mut self,
        number: u64,
        constant: Place,
        expression: Place,
    ) -> Result<(Place, Slot)> {
        let reference = self.optional_reference(number)?;
        let value = reference.and_then(|id| self.module.metadata.as_value(id));
        Ok(match value.and_then(|value| self.module.constants.as_u64(value)) {
            Some(size) => (constant, Slot(size)),
            None => (expression, reference.into()),
        })
    }

    fn integer(&mut self, bits: u64, words: &[u64]) -> Result<Slot> {
        let ty = self.module.types.int(integer_width(bits)?);
        let value = self.module.int_from_words(ty, words, 0);
        Ok(self.module.metadata.value(value).into())
    }

    /// What LLVM does as it loads the nodes of older releases.
    fn modernise(&mut self, kind: NodeKind, slots: &mut [Slot]) {
        match (kind, kind.position(Field::Expr)) {
            (NodeKind::GlobalVariableExpression, Some(expr)) if slots[expr] == Slot(0) => {
                slots[expr] = self.module.metadata.node(NodeKind::Expression, false, &[]).into();
            }
            (NodeKind::Subprogram, _) => {
                use subprogram_flags::{MAIN_SUBPROGRAM, OLD_MAIN_SUBPROGRAM};
                if let (Some(flags), Some(own)) =
                    (kind.position(Field::Flags), kind.position(Field::SpFlags))
                    && slots[flags].0 & OLD_MAIN_SUBPROGRAM != 0
                {
                    slots[flags].0 &= !OLD_MAIN_SUBPROGRAM;
                    slots[own].0 |= MAIN_SUBPROGRAM;
                }
            }
            _ => {}
        }
    }
}

/// Checks that names are strings and that a location has a scope, which LLVM's reader takes on
/// trust.
pub(super) fn check_node(metadata: &MetadataTable, id: MdId) -> Result<()> {
    let Some(kind) = metadata.kind_of(id) else { return Ok(()) };
    for (spec, slot) in kind.fields().iter().zip(metadata.slots(id).iter()) {
        let fits = match (spec.sort, spec.sort.is_reference().then(|| slot.reference()).flatten()) {
            (Sort::Text, Some(text)) => matches!(metadata[text], Metadata::String(_)),
            (Sort::Ref, Some(scope)) if kind == NodeKind::Location => {
                metadata.as_node(scope).is_some()
            }
            _ => true,
        };
        if !fits {
            return Err(damaged(&format!(
                "the `{}` of a `{}` is of the wrong sort",
                spec.field.name(),
                kind.name()
            )));
        }
    }
    Ok(())
}
