//! The capability table: the rows that depend on an operation and its type.

use super::{Capability, Row};
use crate::translate::catalog::{AttrKind, Release, Releases, releases};
use crate::translate::model::{BinaryOp, CastOp, Flags, FloatKind, Op, RmwOp, Type, TypeId, Types};

/// The releases that have this `atomicrmw` on values of type `ty`.
pub(crate) fn rmw_releases(types: &Types, op: RmwOp, ty: TypeId) -> Releases {
    match op {
        RmwOp::FMaximumNum | RmwOp::FMinimumNum => releases!(23),
        RmwOp::FMaximum | RmwOp::FMinimum => releases!(21),
        RmwOp::USubCond | RmwOp::USubSat => releases!(20),
        RmwOp::FAdd | RmwOp::FSub | RmwOp::FMax | RmwOp::FMin if types.lanes(ty).is_some() => {
            releases!(19)
        }
        _ if types.lanes(ty).is_some() => releases!(23),
        RmwOp::UIncWrap | RmwOp::UDecWrap => releases!(16),
        RmwOp::FMax | RmwOp::FMin => releases!(15),
        RmwOp::Xchg if types.is_pointer(ty) => releases!(15),
        _ if types.float_kind(ty).is_some() => releases!(9),
        _ => Releases::ALWAYS,
    }
}

/// The releases in which an operation can be a constant expression.
pub(crate) fn expression_releases(op: Op) -> Releases {
    use {BinaryOp as B, CastOp as C};
    match op {
        Op::Binary(B::Add | B::Sub | B::Xor) => Releases::ALWAYS,
        Op::Binary(B::Mul) => releases!(3.2, 20),
        Op::Binary(B::Shl) | Op::Cmp(_) => releases!(3.2, 18),
        Op::Binary(B::And | B::Or | B::LShr | B::AShr)
        | Op::Cast(
            C::ZExt
            | C::SExt
            | C::FpTrunc
            | C::FpExt
            | C::FpToUi
            | C::FpToSi
            | C::UiToFp
            | C::SiToFp,
        ) => releases!(3.2, 17),
        Op::Select => releases!(3.2, 16),
        Op::FNeg => releases!(8, 15),
        Op::Binary(_) => releases!(3.2, 14),
        _ => Releases::ALWAYS,
    }
}

/// Fast-math flags that older releases have only as part of `fast`.
const SPLIT_FROM_FAST: [(Flags, Releases); 2] =
    [(Flags::CONTRACT, releases!(5)), (Flags::REASSOC.union(Flags::AFN), releases!(6))];

/// The flags that `release` lacks on an operation that has `flags` and gives a `ty`.
pub(crate) fn lacking_flags(
    types: &Types,
    release: Release,
    op: Op,
    ty: TypeId,
    flags: Flags,
) -> Flags {
    let unless = |releases: Releases, flags| {
        if releases.contains(release) { Flags::NONE } else { flags }
    };
    let mut fast_math = Flags::NONE;
    if flags.intersects(Flags::FAST) {
        let split = SPLIT_FROM_FAST.iter().filter(|_| !flags.contains(Flags::FAST));
        let everywhere =
            split.fold(Flags::NONE, |all, &(flags, releases)| all | unless(releases, flags));
        fast_math = everywhere | unless(fast_math_releases(types, op, ty), Flags::FAST);
    }
    fast_math
        | match op {
            Op::Binary(_) => unless(releases!(18), Flags::DISJOINT),
            Op::Cast(CastOp::ZExt) => unless(releases!(18), Flags::NNEG),
            Op::Cast(_) => unless(releases!(19), Flags::NNEG | Flags::NUW | Flags::NSW),
            Op::Gep { .. } => unless(releases!(19), Flags::NUW | Flags::NUSW),
            Op::Cmp(_) => unless(releases!(20), Flags::SAMESIGN),
            Op::AtomicRmw { .. } => {
                unless(Capability::ElementwiseAtomics.releases(), Flags::ELEMENTWISE)
            }
            _ => Flags::NONE,
        }
}

/// The releases in which this operation can have fast-math flags.
fn fast_math_releases(types: &Types, op: Op, ty: TypeId) -> Releases {
    match op {
        Op::Binary(_) | Op::FNeg => releases!(3.3),
        Op::Cmp(_) => releases!(3.7),
        _ if types.is_aggregate(ty) => releases!(20),
        Op::Call(_) => releases!(3.8),
        Op::Select => releases!(9),
        Op::Phi => releases!(10),
        Op::Cast(CastOp::FpExt | CastOp::FpTrunc) => releases!(20),
        _ => releases!(23),
    }
}

impl Capability {
    /// What an attribute that once had no type needs to have one.
    pub fn of_attribute_type(kind: AttrKind) -> Option<Self> {
        match kind {
            AttrKind::ByVal => Some(Self::ByValType),
            AttrKind::SRet => Some(Self::StructRetType),
            AttrKind::InAlloca => Some(Self::InAllocaType),
            _ => None,
        }
    }

    /// What a type needs, apart from its parts. Readers of bitcode upgrade `x86_mmx`.
    pub fn of_type(ty: &Type) -> Option<Self> {
        Some(match ty {
            Type::Token => Self::TokenType,
            Type::X86Amx => Self::AmxType,
            Type::Float(FloatKind::BFloat) => Self::BFloat,
            Type::Byte(_) => Self::ByteTypes,
            Type::Vector { scalable: true, .. } => Self::ScalableVectors,
            Type::Target(_) => Self::TargetTypes,
            _ => return None,
        })
    }
}
