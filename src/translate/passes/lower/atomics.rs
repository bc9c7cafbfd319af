//! Atomic instructions. An `atomicrmw` that the dialect lacks becomes a compare-and-swap loop.

use super::instructions::Fate;
use crate::error::Result;
use crate::translate::catalog::{Architecture, Releases, ids, releases};
use crate::translate::dialect::{Capability, Row, rmw_releases};
use crate::translate::model::{
    Access, Align, BinaryOp, Flags, InstId, Op, Ordering, Predicate, RmwOp, SyncScope, TypeId,
    Value,
};
use crate::translate::rewrite::{Builder, Losses};

pub(super) fn lower(b: &mut Builder, inst: InstId, losses: &mut Losses) -> Result<Fate> {
    let mut op = b.body[inst].op;
    widen_scope(b, &mut op, losses);
    if let Op::CmpXchg { access, failure, .. } = &mut op
        && !b.target.has(Capability::AnyFailureOrdering)
    {
        access.ordering = at_least(access.ordering, *failure);
    }
    if let Op::AtomicRmw { op, access } = op
        && b.body[inst].flags.contains(Flags::ELEMENTWISE)
        && !b.target.has(Capability::ElementwiseAtomics)
    {
        let old = b.modify_each_lane(op, access)?;
        b.replace(old);
        return Ok(Fate::Gone);
    }
    if let Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } = op {
        let size = b.target.layout.store_size(&b.module.types, b.type_of(b.operand(1)));
        if access.align.is_some_and(|align| align.bytes() < size) {
            b.target.require(Capability::AtomicAlignment)?;
        }
    }
    b.body[inst].op = op;

    let ty = b.body[inst].ty;
    match op {
        Op::AtomicRmw { op, access } if !has_rmw(b, op, ty) => {
            let (pointer, operand) = (b.operand(0), b.operand(1));
            let old = b.read_modify_write(op, access, pointer, operand)?;
            b.replace(old);
            return Ok(Fate::Gone);
        }
        Op::Load(_) if needs_integer(b, ty) => {
            let load = b.emit_copy();
            b.body[load].ty = b.int_type_for(ty);
            b.body.set_attachments(load, &[]);
            let value = b.reinterpret(load.into(), ty);
            b.replace(value);
            return Ok(Fate::Gone);
        }
        // LLVM 5 compares the whole register, so the operand must come from a load of its own width.
        Op::CmpXchg { .. }
            if is_narrow_on_power_pc(b, b.type_of(b.operand(1)))
                && !b.target.within(releases!(6)) =>
        {
            let expected = b.operand(1);
            b.body.operands_mut(inst)[1] = b.launder(expected);
        }
        Op::Store(_) if needs_integer(b, b.type_of(b.operand(1))) => {
            let value = b.operand(1);
            b.body.operands_mut(inst)[1] = b.whole_integer(value);
        }
        _ => {}
    }
    Ok(Fate::Kept)
}

/// Whether an atomic load or store of this type has to be one of an integer.
fn needs_integer(b: &Builder, ty: TypeId) -> bool {
    use Architecture::{PowerPc32, PowerPc64, SystemZ};
    if b.lanes(ty).is_some() {
        return !b.target.has(Capability::AtomicVectors);
    }
    // Their back ends learnt it only when clang began to emit it.
    matches!(b.target.triple.architecture, PowerPc32 | PowerPc64 | SystemZ)
        && b.module.types.float_kind(ty).is_some()
        && !b.target.within(releases!(19))
}

fn is_narrow_on_power_pc(b: &Builder, ty: TypeId) -> bool {
    matches!(b.target.triple.architecture, Architecture::PowerPc32 | Architecture::PowerPc64)
        && b.module.types.int_bits(ty).is_some_and(|bits| bits < u32::BITS)
}

/// The whole system includes every narrower scope.
fn widen_scope(b: &Builder, op: &mut Op, losses: &mut Losses) {
    let scope = match op {
        Op::Fence { scope, .. } => Some(scope),
        _ => op.access_mut().map(|access| &mut access.scope),
    };
    let is_named =
        |scope: &&mut SyncScope| ![SyncScope::SYSTEM, SyncScope::SINGLE_THREAD].contains(scope);
    if let Some(scope) = scope.filter(is_named).filter(|_| !b.target.has(Capability::SyncScopes)) {
        *scope = SyncScope::SYSTEM;
        losses.note("flag", "syncscope");
    }
}

fn at_least(success: Ordering, failure: Ordering) -> Ordering {
    match (success, failure) {
        (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
        _ => success.max(failure),
    }
}

fn has_rmw(b: &Builder, op: RmwOp, ty: TypeId) -> bool {
    let releases = rmw_releases(&b.module.types, op, ty);
    if !b.target.within(releases) {
        return false;
    }
    let is_mips =
        matches!(b.target.triple.architecture, Architecture::Mips32 | Architecture::Mips64);
    let compares = matches!(op, RmwOp::Max | RmwOp::Min | RmwOp::UMax | RmwOp::UMin);
    if is_mips && compares {
        return b.target.within(releases!(10));
    }
    if b.target.triple.architecture == Architecture::AmdGcn
        && matches!(op, RmwOp::UIncWrap | RmwOp::UDecWrap)
    {
        return b.target.within(releases!(17));
    }
    if b.target.triple.architecture == Architecture::Nvptx && op == RmwOp::Nand {
        return b.target.within(releases!(15)) && b.target.has(Capability::AtomicRmwBeyondTheCore);
    }
    // These back ends compare a narrow operand without extending its sign.
    if is_narrow_on_power_pc(b, ty) && matches!(op, RmwOp::Max | RmwOp::Min) {
        return b.target.within(releases!(15));
    }
    let is_core = releases == Releases::ALWAYS && op != RmwOp::Nand;
    is_core || b.target.has(Capability::AtomicRmwBeyondTheCore)
}

impl Builder<'_, '_> {
    pub fn whole_integer(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let ty = self.int_type_for(ty);
        self.reinterpret(value, ty)
    }

    /// The current instruction, an `elementwise` `atomicrmw`, as one for each lane.
    fn modify_each_lane(&mut self, op: RmwOp, whole: Access) -> Result<Value> {
        let (pointer, operand) = (self.operand(0), self.operand(1));
        let bits = self.module.types.int_bits(self.module.types.scalar(self.type_of(operand)));
        if bits.is_some_and(|bits| bits < u8::BITS) {
            let construct = "an `elementwise` `atomicrmw` on lanes of less than a byte";
            return Err(self.target.refusal(construct, Capability::ElementwiseAtomics.releases()));
        }
        let mut lane = 0;
        self.lane_by_lane(self.type_of(operand), &[operand], |b, ty, operand| {
            let size = b.target.layout.store_size(&b.module.types, ty);
            let access = Access { align: whole.align.min(Align::from_bytes(size)), ..whole };
            let index = b.module.int(TypeId::I32, lane);
            let pointer = b.offset(ty, pointer, index);
            lane += 1;
            if has_rmw(b, op, ty) {
                return Ok(b.emit(Op::AtomicRmw { op, access }, ty, &[pointer, operand[0]]));
            }
            b.read_modify_write(op, access, pointer, operand[0])
        })
    }

    /// Does what an `atomicrmw` does, with `cmpxchg` or `xchg` on integers, and gives the old value.
    pub fn read_modify_write(
        &mut self,
        op: RmwOp,
        access: Access,
        pointer: Value,
        operand: Value,
    ) -> Result<Value> {
        if op != RmwOp::Xchg {
            let ty = self.type_of(operand);
            return self
                .compare_and_swap_loop(access, pointer, ty, |b, old| b.modified(op, old, operand));
        }
        let (ty, bits) = (self.type_of(operand), self.whole_integer(operand));
        let int_type = self.type_of(bits);
        let old = self.emit(Op::AtomicRmw { op, access }, int_type, &[pointer, bits]);
        Ok(self.reinterpret(old, ty))
    }

    /// Replaces the value of type `ty` at `pointer` by `modify` of it, and gives the old one.
    pub fn compare_and_swap_loop(
        &mut self,
        access: Access,
        pointer: Value,
        ty: TypeId,
        modify: impl FnOnce(&mut Self, Value) -> Result<Value>,
    ) -> Result<Value> {
        let int_type = self.int_type_for(ty);
        let pair = self.module.types.literal_struct(&[int_type, TypeId::I1], false);
        // Only a guess, so it need not be atomic; volatile keeps a race from making it `undef`.
        let guess = Access { volatile: true, ..Access::plain(access.align) };
        let guess = self.emit(Op::Load(guess), int_type, &[pointer]);
        let old = self.repeat(guess, |b, expected| {
            let old = b.reinterpret(expected, ty);
            let new = modify(b, old)?;
            let new = b.reinterpret(new, int_type);
            let failure = match access.ordering {
                Ordering::Release => Ordering::Monotonic,
                Ordering::AcqRel => Ordering::Acquire,
                ordering => ordering,
            };
            let outcome = b.emit(
                Op::CmpXchg { access, failure, weak: false },
                pair,
                &[pointer, expected, new],
            );
            Ok((b.extract_value(outcome, &[0]), b.extract_value(outcome, &[1])))
        })?;
        Ok(self.reinterpret(old, ty))
    }

    /// The value that an `atomicrmw` leaves in memory.
    pub fn modified(&mut self, op: RmwOp, old: Value, operand: Value) -> Result<Value> {
        if let Some(&same) = BinaryOp::ALL.iter().find(|same| same.name() == op.name()) {
            return Ok(self.binary(same, old, operand));
        }
        let intrinsic = match op {
            RmwOp::Max => ids::SMAX,
            RmwOp::Min => ids::SMIN,
            RmwOp::UMax => ids::UMAX,
            RmwOp::UMin => ids::UMIN,
            RmwOp::FMax => ids::MAXNUM,
            RmwOp::FMin => ids::MINNUM,
            RmwOp::FMaximum => ids::MAXIMUM,
            RmwOp::FMinimum => ids::MINIMUM,
            RmwOp::FMaximumNum => ids::MAXIMUMNUM,
            RmwOp::FMinimumNum => ids::MINIMUMNUM,
            RmwOp::USubSat => ids::USUB_SAT,
            RmwOp::Xchg => return Ok(operand),
            _ => return Ok(self.modified_in_steps(op, old, operand)),
        };
        self.apply(intrinsic, &[old, operand])
    }

    fn modified_in_steps(&mut self, op: RmwOp, old: Value, operand: Value) -> Value {
        let (changed, stays_in_range, otherwise) = match op {
            RmwOp::UIncWrap => (
                self.binary_int(BinaryOp::Add, old, 1),
                self.cmp(Predicate::Ult, old, operand),
                self.int_like(old, 0),
            ),
            RmwOp::UDecWrap => {
                let less = self.binary_int(BinaryOp::Sub, old, 1);
                (less, self.cmp(Predicate::Ult, less, operand), operand)
            }
            RmwOp::USubCond => (
                self.binary(BinaryOp::Sub, old, operand),
                self.cmp(Predicate::Uge, old, operand),
                old,
            ),
            _ => {
                let both = self.binary(BinaryOp::And, old, operand);
                return self.binary_int(BinaryOp::Xor, both, -1);
            }
        };
        self.select(stays_in_range, changed, otherwise)
    }
}
