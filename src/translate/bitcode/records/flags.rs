//! Which bit of a record holds which optimisation flag. That depends on the operation.

use crate::translate::model::{BinaryOp, CastOp, Flags, Op};

/// The flags by bit, from the lowest.
#[derive(Clone, Copy)]
pub(crate) struct FlagBits(&'static [Flags]);

impl FlagBits {
    /// The lowest bit is LLVM 5's `fast`, which later releases read but do not write.
    const FAST_MATH: Self = Self(&[
        Flags::FAST,
        Flags::NNAN,
        Flags::NINF,
        Flags::NSZ,
        Flags::ARCP,
        Flags::CONTRACT,
        Flags::AFN,
        Flags::REASSOC,
    ]);
    const UI_TO_FP: Self = Self(&[
        Flags::NNEG,
        Flags::FAST,
        Flags::NNAN,
        Flags::NINF,
        Flags::NSZ,
        Flags::ARCP,
        Flags::CONTRACT,
        Flags::AFN,
        Flags::REASSOC,
    ]);

    #[inline]
    pub fn of(op: &Op) -> Self {
        use BinaryOp::*;
        match op {
            Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => {
                Self(&[Flags::NUW, Flags::NSW])
            }
            Op::Binary(UDiv | SDiv | LShr | AShr) => Self(&[Flags::EXACT]),
            Op::Binary(Or) => Self(&[Flags::DISJOINT]),
            Op::Binary(FAdd | FSub | FMul | FDiv | FRem) => Self::FAST_MATH,
            Op::Cast(CastOp::ZExt) => Self(&[Flags::NNEG]),
            Op::Cast(CastOp::UiToFp) => Self::UI_TO_FP,
            Op::Cast(CastOp::FpTrunc | CastOp::FpExt | CastOp::SiToFp) => Self::FAST_MATH,
            Op::Cmp(predicate) if !predicate.is_float() => Self(&[Flags::SAMESIGN]),
            Op::AtomicRmw { .. } => Self(&[Flags::ELEMENTWISE]),
            Op::Gep { .. } => Self(&[Flags::INBOUNDS, Flags::NUSW, Flags::NUW]),
            Op::Cmp(_) | Op::FNeg | Op::Select | Op::Phi | Op::Call(_) => Self::FAST_MATH,
            _ => Self(&[]),
        }
    }

    #[inline]
    pub fn decode(self, bits: u64) -> Flags {
        let set = self.0.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
        let flags = set.fold(Flags::NONE, |all, (_, &flag)| all | flag);
        if flags.contains(Flags::INBOUNDS) { flags.without(Flags::NUSW) } else { flags }
    }

    /// Without `separate_reassoc`, the flags are as LLVM 5 has them.
    #[inline]
    pub fn encode(self, flags: Flags, separate_reassoc: bool) -> u64 {
        let exists = |flag| match flag {
            Flags::FAST => !separate_reassoc,
            Flags::AFN | Flags::REASSOC => separate_reassoc,
            _ => true,
        };
        let set =
            self.0.iter().enumerate().filter(|&(_, &flag)| flags.contains(flag) && exists(flag));
        set.fold(0, |bits, (bit, _)| bits | 1 << bit)
    }
}
