//! `memory(...)`. The effects on a place that a release does not tell apart go to the one that
//! includes it, and the old attributes say as much of the rest as they can.

use super::NewSet;
use crate::translate::catalog::{AttrKind, LossClass};
use crate::translate::dialect::Capability;
use crate::translate::model::Attribute;
use crate::translate::rewrite::Dropped;

const READ: u64 = 1;
const WRITE: u64 = 2;
const PLACE_BITS: usize = 2;

/// A set without what repeats its `memory`, whose older form could exclude that. Each is a promise,
/// so any one of them holds.
pub(super) fn said_once(set: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    use AttrKind::*;
    let has_new_form = set.iter().any(|attribute| attribute.kind() == Some(Memory));
    set.iter().filter(move |&attribute| match attribute.kind() {
        Some(ReadNone | ReadOnly | WriteOnly)
        | Some(ArgMemOnly | InaccessibleMemOnly | InaccessibleMemOrArgMemOnly) => !has_new_form,
        _ => true,
    })
}

impl NewSet<'_> {
    pub(super) fn lower_memory(&mut self, encoded: u64) {
        let effects = |place: usize| encoded >> (place * PLACE_BITS) & (READ | WRITE);
        let [arguments, mut inaccessible, errno, mut other, target_0, target_1] =
            std::array::from_fn(effects);
        if !self.target.has(Capability::TargetMemory) {
            inaccessible |= target_0 | target_1;
        }
        if !self.target.has(Capability::ErrnoMemory) {
            other |= errno;
        }
        if !self.target.has(Capability::MemoryAttribute) {
            return self.add_old_attributes([arguments, inaccessible, other]);
        }
        let places = [arguments, inaccessible, errno, other, target_0, target_1];
        let widened = places.iter().rev().fold(0, |all, effects| all << PLACE_BITS | effects);
        if widened != encoded {
            self.dropped.push(PARTLY);
        }
        self.attributes.push(Attribute::Int(AttrKind::Memory, widened));
    }

    fn add_old_attributes(&mut self, places: [u64; 3]) {
        let anywhere = places.iter().fold(0, |all, effects| all | effects);
        let how = match anywhere {
            0 => Some(AttrKind::ReadNone),
            READ => Some(AttrKind::ReadOnly),
            WRITE => Some(AttrKind::WriteOnly),
            _ => None,
        };
        let touched = places.map(|effects| effects != 0);
        let place = match touched {
            [true, false, false] => Some(AttrKind::ArgMemOnly),
            [false, true, false] => Some(AttrKind::InaccessibleMemOnly),
            [true, true, false] => Some(AttrKind::InaccessibleMemOrArgMemOnly),
            _ => None,
        };
        let mut exact = (!touched[2] || touched == [true; 3])
            && places.iter().all(|&effects| effects == 0 || effects == anywhere);
        for kind in how.into_iter().chain(place) {
            let known = self.target.within(kind.releases(self.slot.place()));
            self.attributes.extend(known.then_some(Attribute::Flag(kind)));
            exact &= known;
        }
        if !exact {
            self.dropped.push(PARTLY);
        }
    }
}

const PARTLY: Dropped = (LossClass::Hint, "part of the attribute", "memory");
