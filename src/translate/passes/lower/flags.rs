//! The flags of instructions. Each only adds poison or allows an optimisation, so it can be dropped.

use crate::translate::catalog::{LossClass, Release};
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

/// Those flags have the lowest eight bits.
const SETS: usize = 1 << 8;

pub(super) struct FlagFilter {
    release: Release,
    /// How often each set of the flags with names has been dropped, by its bits.
    dropped: [u64; SETS],
    fast_math: u64,
}

impl FlagFilter {
    pub fn new(target: &Target) -> Self {
        Self { release: target.dialect.release(), dropped: [0; SETS], fast_math: 0 }
    }

    /// Those of `flags` that the dialect has on this operation, whose result has the type `ty`.
    #[inline]
    pub fn filter(&mut self, module: &Module, op: Op, ty: TypeId, flags: Flags) -> Flags {
        let dropped = flags & lacking_flags(&module.types, self.release, op, ty, flags);
        self.dropped[usize::from(dropped.without(Flags::FAST).bits()) % SETS] += 1;
        self.fast_math += u64::from(dropped.intersects(Flags::FAST));
        flags.without(dropped)
    }

    pub fn count_losses(&self, losses: &mut Losses) {
        losses.add((LossClass::Hint, "fast-math flags", ""), self.fast_math);
        for (bits, &count) in (0..).zip(&self.dropped).filter(|(_, count)| **count > 0) {
            for (_, name) in NAMES.iter().filter(|(flag, _)| flag.bits() & bits != 0) {
                losses.add((LossClass::Hint, "flag", name), count);
            }
        }
    }
}
