//! The fields and elements of metadata nodes, which are most of a module with debug info.

use super::{MdId, Span};
use crate::translate::catalog::{Field, NodeKind};

/// One field or element of a node: a number or a reference, as its `Sort` says. All bits zero,
/// which is 0, `false` or `null`, is what a field holds that the producer did not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Slot(pub u64);

impl Slot {
    #[inline]
    pub fn reference(self) -> Option<MdId> {
        self.0.checked_sub(1).map(|index| MdId::new(index as usize))
    }
}

impl From<Option<MdId>> for Slot {
    #[inline]
    fn from(reference: Option<MdId>) -> Self {
        Self(reference.map_or(0, |id| id.index() as u64 + 1))
    }
}

impl From<MdId> for Slot {
    fn from(reference: MdId) -> Self {
        Some(reference).into()
    }
}

/// The slots of one node.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slots<'a> {
    Narrow(&'a [u32]),
    Wide(&'a [Slot]),
}

impl<'a> Slots<'a> {
    pub const NONE: Self = Self::Narrow(&[]);

    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Self::Narrow(slots) => slots.len(),
            Self::Wide(slots) => slots.len(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn at(self, position: usize) -> Slot {
        match self {
            Self::Narrow(slots) => Slot(slots[position].into()),
            Self::Wide(slots) => slots[position],
        }
    }

    #[inline]
    pub fn get(self, position: usize) -> Option<Slot> {
        (position < self.len()).then(|| self.at(position))
    }

    /// A field of a node of this kind; zero if it has no such field.
    #[inline(always)]
    pub fn field(self, kind: NodeKind, field: Field) -> Slot {
        kind.position(field).map_or(Slot(0), |position| self.at(position))
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Slot> + ExactSizeIterator + use<'a> {
        self.starting_at(0)
    }

    #[inline]
    pub fn starting_at(
        self,
        first: usize,
    ) -> impl DoubleEndedIterator<Item = Slot> + ExactSizeIterator + use<'a> {
        (first..self.len()).map(move |position| self.at(position))
    }
}

/// Where a node's slots are in a [`SlotPool`].
#[derive(Clone, Copy, Debug)]
pub(super) struct SlotSpan {
    pub span: Span,
    pub is_wide: bool,
}

/// A node takes four bytes for each slot, unless one of its numbers needs more.
#[derive(Clone, Debug, Default)]
pub(super) struct SlotPool {
    narrow: Vec<u32>,
    wide: Vec<Slot>,
}

impl SlotPool {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.narrow[..]) + size_of_val(&self.wide[..])
    }

    #[inline(always)]
    pub fn get(&self, at: SlotSpan) -> Slots<'_> {
        match at.is_wide {
            false => Slots::Narrow(&self.narrow[at.span.range()]),
            true => Slots::Wide(&self.wide[at.span.range()]),
        }
    }

    #[inline]
    pub fn push(&mut self, slots: &[Slot]) -> SlotSpan {
        if u32::try_from(slots.iter().fold(0, |all, slot| all | slot.0)).is_err() {
            return self.push_wide(slots);
        }
        let start = self.narrow.len();
        self.narrow.extend(slots.iter().map(|slot| slot.0 as u32));
        SlotSpan { span: Span::since(start, &self.narrow), is_wide: false }
    }

    pub fn push_wide(&mut self, slots: &[Slot]) -> SlotSpan {
        SlotSpan { span: Span::append(&mut self.wide, slots), is_wide: true }
    }

    /// Gives where the slots are afterwards.
    pub fn set(&mut self, at: SlotSpan, position: usize, slot: Slot) -> SlotSpan {
        match u32::try_from(slot.0) {
            _ if at.is_wide => self.wide[at.span.range()][position] = slot,
            Ok(narrow) => self.narrow[at.span.range()][position] = narrow,
            Err(_) => {
                let slots: Vec<_> = self.get(at).iter().collect();
                let at = self.push_wide(&slots);
                return self.set(at, position, slot);
            }
        }
        at
    }
}
