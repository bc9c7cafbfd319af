//! The flags of instructions. Each only adds poison or allows an optimisation, so it can be dropped.

use crate::translate::catalog::Release;
use crate::translate::dialect::{Target, lacking_flags};
use crate::translate::model::{Flags, Module, Op, TypeId};
use crate::translate::rewrite::Losses;

const NAMES: [(Flags, &str); 6] = [
    (Flags::NUW, "nuw"),
    (Flags::NSW, "nsw"),
    (Flags::NUSW, "nusw"),
    (Flags::DISJOINT, "disjoint"),
    (Flags::NNEG, "nneg"),
    (Flags::SAMESIGN, "samesign"),
];

pub(super) struct FlagFilter {
    release: Release,
}

impl FlagFilter {
    pub fn new(target: &Target) -> Self {
        Self { release: target.dialect.release() }
    }

    /// Those of `flags` that the dialect has on this operation, whose result has the type `ty`.
    #[inline]
    pub fn filter(
        &self,
        module: &Module,
        op: Op,
        ty: TypeId,
        flags: Flags,
        losses: &mut Losses,
    ) -> Flags {
        if flags.is_empty() {
            return flags;
        }
        let dropped = flags & lacking_flags(&module.types, self.release, op, ty, flags);
        if dropped.intersects(Flags::FAST) {
            losses.note("fast-math flags", "");
        }
        if !dropped.is_empty() {
            NAMES
                .iter()
                .filter(|named| dropped.contains(named.0))
                .for_each(|named| losses.note("flag", named.1));
        }
        flags.without(dropped)
    }
}
