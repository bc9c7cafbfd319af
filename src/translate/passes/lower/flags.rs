//! The flags of instructions. Each only adds poison or allows an optimisation, so it can be dropped.

use crate::translate::catalog::{Release, Releases, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{CastOp, Flags, Module, Op, TypeId};
use crate::translate::rewrite::Losses;

const NAMES: [(Flags, &str); 6] = [
    (Flags::NUW, "nuw"),
    (Flags::NSW, "nsw"),
    (Flags::NUSW, "nusw"),
    (Flags::DISJOINT, "disjoint"),
    (Flags::NNEG, "nneg"),
    (Flags::SAMESIGN, "samesign"),
];

/// Fast-math flags that older releases have only as part of `fast`.
const SPLIT_FROM_FAST: [(Flags, Releases); 2] =
    [(Flags::CONTRACT, releases!(5)), (Flags::REASSOC.union(Flags::AFN), releases!(6))];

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
        let dropped = flags & self.lacking(module, op, ty, flags);
        if dropped.intersects(Flags::FAST) {
            losses.note("fast-math flags", "");
        } else if !dropped.is_empty() {
            NAMES
                .iter()
                .filter(|named| dropped.contains(named.0))
                .for_each(|named| losses.note("flag", named.1));
        }
        flags.without(dropped)
    }

    fn lacking(&self, module: &Module, op: Op, ty: TypeId, flags: Flags) -> Flags {
        let unless = |releases: Releases, flags| {
            if releases.contains(self.release) { Flags::NONE } else { flags }
        };
        if flags.intersects(Flags::FAST) {
            let split = SPLIT_FROM_FAST.iter().filter(|_| !flags.contains(Flags::FAST));
            let everywhere =
                split.fold(Flags::NONE, |all, &(flags, releases)| all | unless(releases, flags));
            return everywhere | unless(fast_math_releases(module, op, ty), Flags::FAST);
        }
        match op {
            Op::Binary(_) => unless(releases!(18), Flags::DISJOINT),
            Op::Cast(CastOp::ZExt) => unless(releases!(18), Flags::NNEG),
            Op::Cast(_) => unless(releases!(19), Flags::NNEG | Flags::NUW | Flags::NSW),
            Op::Gep { .. } => unless(releases!(19), Flags::NUW | Flags::NUSW),
            Op::Cmp(_) => unless(releases!(20), Flags::SAMESIGN),
            _ => Flags::NONE,
        }
    }
}

/// The releases in which this operation can have fast-math flags.
fn fast_math_releases(module: &Module, op: Op, ty: TypeId) -> Releases {
    match op {
        Op::Binary(_) | Op::FNeg => releases!(3.3),
        Op::Cmp(_) => releases!(3.7),
        _ if module.types.is_aggregate(ty) => releases!(20),
        Op::Call(_) => releases!(3.8),
        Op::Select => releases!(9),
        Op::Phi => releases!(10),
        Op::Cast(CastOp::FpExt | CastOp::FpTrunc) => releases!(20),
        _ => releases!(23),
    }
}
