//! What an instruction needs besides operands of the right types.

use super::function::{Current, Place};
use super::{Verifier, require};
use crate::error::{Result, fail};
use crate::translate::catalog::releases;
use crate::translate::dialect::{Capability, Row, rmw_releases};
use crate::translate::model::{
    Access, Body, ConstKind, InstId, Op, Ordering, TypeId, Value, little_endian,
};

impl<'m> Verifier<'m> {
    /// `types` are those of the operands.
    #[inline(always)]
    pub(super) fn instruction(
        &mut self,
        current: Current<'m>,
        id: InstId,
        place: &Place,
        types: &[TypeId],
    ) -> Result<()> {
        let body = current.body;
        let inst = &body[id];
        let is_last = place.position + 1 == body.insts_of(place.block).len();
        require!(
            is_last || !inst.op.is_terminator(),
            "a terminator is not at the end of its block"
        );
        match inst.op {
            Op::Load(access) => self.access(inst.op, access, inst.ty),
            Op::Store(access) => self.access(inst.op, access, types[1]),
            Op::Gep { source } => self.gep(source, &body.operands(id)[1..], &types[1..]),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                self.call(current, id, &body[call], place, &types[1..])
            }
            Op::Br | Op::CondBr | Op::Cmp(_) | Op::Binary(_) | Op::Ret | Op::Debug(_) => Ok(()),
            Op::Phi => {
                require!(
                    place.position < place.phi_count,
                    "a `phi` is not at the start of its block"
                );
                require!(inst.ty != TypeId::TOKEN, "a `phi` cannot give a `token`");
                Ok(())
            }
            _ => self.rare_instruction(body, id, place, types),
        }
    }

    #[inline(never)]
    fn rare_instruction(
        &mut self,
        body: &Body,
        id: InstId,
        place: &Place,
        types: &[TypeId],
    ) -> Result<()> {
        let inst = &body[id];
        let operands = body.operands(id);
        require!(
            !inst.op.is_pad() || place.position == place.phi_count,
            "a `{}` is not at the start of its block",
            inst.op.name()
        );
        match inst.op {
            Op::Alloca { allocated, .. } => {
                self.sized(allocated)?;
                let pointee = self.module.types.pointee(inst.ty);
                require!(
                    pointee.is_none_or(|pointee| pointee == allocated),
                    "its address has another pointee"
                );
            }
            Op::Switch => {
                let mut cases: Vec<_> = operands.iter().skip(2).step_by(2).collect();
                cases.sort_unstable();
                require!(
                    cases.windows(2).all(|pair| pair[0] != pair[1]),
                    "two cases have the same value"
                );
            }
            Op::Select => require!(inst.ty != TypeId::TOKEN, "a `select` cannot give a `token`"),
            Op::ShuffleVector => self.shuffle_mask(operands[2], types[0])?,
            Op::Fence { ordering, .. } => {
                require!(ordering >= Ordering::Acquire, "a `fence` cannot be `{}`", ordering.name())
            }
            Op::CmpXchg { access, failure, .. } => {
                let ty = types[1];
                require!(
                    self.module.types.int_bits(ty).is_some()
                        || self.module.types.is_pointer(ty)
                        || !self.holds(releases!(3.2, 22)),
                    "it needs an integer or a pointer"
                );
                require!(
                    matches!(failure, Ordering::Monotonic | Ordering::Acquire | Ordering::SeqCst),
                    "it cannot be `{}` on failure",
                    failure.name()
                );
                self.access(inst.op, access, ty)?;
            }
            Op::AtomicRmw { access, op } => {
                require!(
                    rmw_releases(&self.module.types, op, inst.ty).contains(self.era.last),
                    "`{}` cannot work on `{}`",
                    op.name(),
                    self.module.types.display(inst.ty)
                );
                self.access(inst.op, access, inst.ty)?;
            }
            _ => {}
        }
        self.legal_operation(inst)
    }

    #[inline]
    fn sized(&mut self, ty: TypeId) -> Result<()> {
        self.ty(ty)?;
        require!(self.is_sized(ty), "`{}` has no size", self.module.types.display(ty));
        Ok(())
    }

    #[inline]
    fn access(&mut self, op: Op, access: Access, ty: TypeId) -> Result<()> {
        self.sized(ty)?;
        if access.is_atomic() { self.atomic_access(op, access, ty) } else { Ok(()) }
    }

    #[inline(never)]
    fn atomic_access(&self, op: Op, access: Access, ty: TypeId) -> Result<()> {
        let types = &self.module.types;
        let is_forbidden = match op {
            Op::Load(_) => matches!(access.ordering, Ordering::Release | Ordering::AcqRel),
            Op::Store(_) => matches!(access.ordering, Ordering::Acquire | Ordering::AcqRel),
            _ => access.ordering == Ordering::Unordered,
        };
        require!(!is_forbidden, "a `{}` cannot be `{}`", op.name(), access.ordering.name());
        if matches!(types.shape(ty), Some((_, true))) {
            fail!(LimitExceeded, "an atomic access must have a fixed size, not a scalable one");
        }
        if let Some(bits) = types.scalar_bits(types.scalar(ty)) {
            let bits = u64::from(bits) * u64::from(types.lanes(ty).unwrap_or(1));
            require!(
                bits >= 8 && bits.is_power_of_two(),
                "an atomic access cannot have {bits} bits"
            );
        }
        if matches!(op, Op::Load(_) | Op::Store(_)) {
            require!(access.align.is_some(), "an atomic `{}` must state its alignment", op.name());
            if types.lanes(ty).is_some() {
                require!(
                    Capability::AtomicVectors.releases().contains(self.era.last),
                    "a vector cannot be accessed atomically"
                );
                self.legal(Capability::AtomicVectors)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn gep(&mut self, source: TypeId, indices: &[Value], index_types: &[TypeId]) -> Result<()> {
        self.sized(source)?;
        let types = &self.module.types;
        let mut ty = source;
        for (&index, &index_type) in indices.iter().zip(index_types).skip(1) {
            let mut field = 0;
            if types.as_struct(ty).is_some() {
                require!(
                    types.scalar(index_type) == TypeId::I32,
                    "the number of a field must be an `i32`"
                );
                field = self.module.field_index(index).unwrap_or(0);
            }
            ty = types.member(ty, field).unwrap_or(ty);
        }
        Ok(())
    }

    fn shuffle_mask(&self, mask: Value, vector: TypeId) -> Result<()> {
        let constants = &self.module.constants;
        let lanes = 2 * u64::from(self.module.types.lanes(vector).unwrap_or(0));
        let Some(mask) = mask.as_const() else { return Ok(()) };
        let fits = match constants[mask].kind {
            ConstKind::Data(bytes) => constants.bytes[bytes]
                .chunks(size_of::<u32>())
                .all(|pick| little_endian(pick) < lanes),
            ConstKind::Aggregate => constants
                .operands(mask)
                .iter()
                .all(|&pick| constants.as_u64(pick).is_none_or(|pick| pick < lanes)),
            _ => true,
        };
        require!(fits, "the mask picks a lane that does not exist");
        Ok(())
    }
}
