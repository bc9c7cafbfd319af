//! The one sweep over a function's instructions.

use super::intrinsics::Lowered;
use super::{Lowering, atomic_calls, atomics, constants};
use crate::error::Result;
use crate::translate::catalog::releases;
use crate::translate::dialect::{Capability, Construct, Target};
use crate::translate::model::BinaryOp::{SDiv, SRem, UDiv, URem};
use crate::translate::model::CastOp::{FpToSi, FpToUi, PtrToAddr, SiToFp, UiToFp};
use crate::translate::model::{Align, Body, GlobalId, Inst, InstId, Module, Op, TypeId};
use crate::translate::rewrite::{Builder, Checkpoint, Editor};

/// What is left of an instruction.
#[derive(PartialEq)]
pub(super) enum Fate {
    Kept,
    Gone,
}

impl Lowering<'_> {
    pub(super) fn lower_body(
        &mut self,
        module: &mut Module,
        function: GlobalId,
        body: &mut Body,
    ) -> Result<()> {
        body.prefetch_all();
        if !self.constants.all_fine() {
            self.constants.unfold(module, body);
        }
        self.debug.enter(module, body);
        let needs_check = !(self.types.all_fine() && self.constants.all_fine());
        let mut editor = Editor::new(module, body);
        let b = &mut Builder::new(&mut editor, self.target);
        while let Some(inst) = b
            .advance_past(|module, body, inst| !needs_check && self.lower_plain(module, body, inst))
        {
            if let Op::Debug(record) = b.body[inst].op {
                let spellable = !needs_check || self.check_values(b, inst).is_ok();
                self.debug.lower_record(b, record, spellable, self.losses);
                continue;
            }
            if needs_check && let Err(error) = self.check_values(b, inst) {
                b.give_up(function, error)?;
                continue;
            }
            if !is_in_every_dialect(&b.body[inst].op) {
                let checkpoint = Checkpoint::of(b);
                let fate = self.lower_operation(b, function, inst);
                match fate.and_then(|fate| checkpoint.check(b).map(|()| fate)) {
                    Ok(Fate::Kept) => {}
                    Ok(Fate::Gone) => continue,
                    Err(error) => {
                        b.give_up(function, error)?;
                        continue;
                    }
                }
            }
            let Inst { op, ty, flags, .. } = b.body[inst];
            if !flags.is_empty() {
                b.body[inst].flags = self.flags.filter(b.module, op, ty, flags);
            }
            if !self.attachments.all_stay(b.body, inst) {
                self.attachments.lower(b, inst);
            }
        }
        Ok(())
    }

    /// Deals with an instruction that at most loses flags, and says whether it is one.
    #[inline(always)]
    fn lower_plain(&mut self, module: &Module, body: &mut Body, inst: InstId) -> bool {
        let Inst { op, ty, flags, .. } = body[inst];
        let is_plain = match op {
            Op::Debug(record) => return self.debug.stays(&body.debug_records[record]),
            Op::Alloca { align, inalloca: false, swifterror: false, .. } => {
                align <= Some(OLD_GREATEST)
                    && ty == TypeId::PTR
                    && self.target.layout.alloca_address_space == 0
            }
            _ => is_in_every_dialect(&op),
        };
        if !is_plain || !self.attachments.all_stay(body, inst) {
            return false;
        }
        if !flags.is_empty() {
            body[inst].flags = self.flags.filter(module, op, ty, flags);
        }
        true
    }

    /// Refuses a type or a constant that the dialect lacks.
    fn check_values(&self, b: &Builder, inst: InstId) -> Result<()> {
        self.types.check(b.body[inst].ty)?;
        b.body.explicit_type(inst).map_or(Ok(()), |ty| self.types.check(ty))?;
        b.body.operands(inst).iter().try_for_each(|&operand| {
            self.types.check(b.type_of(operand))?;
            self.constants.check(operand)
        })
    }

    #[inline]
    fn lower_operation(
        &mut self,
        b: &mut Builder,
        function: GlobalId,
        inst: InstId,
    ) -> Result<Fate> {
        let target = self.target;
        let replacement = match b.body[inst].op {
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => {
                return self.lower_any_call(b, function, inst);
            }
            Op::Load(access) | Op::Store(access) if !access.is_atomic() => {
                return check_alignment(target, access.align).map(|()| Fate::Kept);
            }
            Op::Load(_)
            | Op::Store(_)
            | Op::CmpXchg { .. }
            | Op::AtomicRmw { .. }
            | Op::Fence { .. } => {
                if atomic_calls::lower(b, function)? {
                    return Ok(Fate::Gone);
                }
                return atomics::lower(b, inst, self.losses);
            }
            Op::FNeg if !target.has(Capability::FNeg) => {
                let operand = b.operand(0);
                b.negate_float(operand)
            }
            Op::Freeze if !target.has(Capability::Freeze) => {
                let operand = b.operand(0);
                b.freeze(operand)
            }
            Op::Binary(op @ (UDiv | SDiv | URem | SRem))
                if b.is_too_wide_to_divide(b.body[inst].ty) =>
            {
                let operands = [0, 1].map(|index| b.operand(index));
                b.divide(op, operands)?
            }
            op => {
                self.check_operation(b, inst)?;
                b.body[inst].op = constants::older_op(op, target);
                return Ok(Fate::Kept);
            }
        };
        b.replace(replacement);
        Ok(Fate::Gone)
    }

    #[inline]
    fn check_operation(&self, b: &Builder, inst: InstId) -> Result<()> {
        match b.body[inst].op {
            Op::Alloca { align, inalloca, swifterror, .. } => {
                let space = b.module.types.address_space(b.body[inst].ty);
                let needs = [
                    (inalloca, Capability::InAlloca),
                    (swifterror, Capability::SwiftError),
                    (
                        space != Some(self.target.layout.alloca_address_space),
                        Capability::AllocaAddressSpace,
                    ),
                ];
                self.target.require_each(needs)?;
                check_alignment(self.target, align)
            }
            Op::Cast(FpToSi | FpToUi | SiToFp | UiToFp) => b.check_conversion(),
            Op::CleanupRet
            | Op::CatchRet
            | Op::CatchSwitch { .. }
            | Op::CatchPad
            | Op::CleanupPad => self.target.require(Capability::FuncletPads),
            _ => Ok(()),
        }
    }

    fn lower_any_call(
        &mut self,
        b: &mut Builder,
        function: GlobalId,
        inst: InstId,
    ) -> Result<Fate> {
        match self.intrinsics.lower_call(b, self.losses)? {
            Lowered::StillACall => return self.lower_call(b, function, inst).map(|()| Fate::Kept),
            Lowered::DroppedHint(name) => self.losses.note("call of the intrinsic", name),
            Lowered::Expanded => {}
        }
        Ok(Fate::Gone)
    }
}

const OLD_GREATEST: Align = Align::from_log2(29);

/// Most instructions, which need no look at anything but their flags and metadata.
#[inline]
fn is_in_every_dialect(op: &Op) -> bool {
    match op {
        Op::Load(access) | Op::Store(access) => {
            !access.is_atomic() && access.align <= Some(OLD_GREATEST)
        }
        Op::Binary(op) => !matches!(op, UDiv | SDiv | URem | SRem),
        Op::Cast(op) => !matches!(op, FpToSi | FpToUi | SiToFp | UiToFp | PtrToAddr),
        _ => matches!(
            op,
            Op::Gep { .. }
                | Op::Br
                | Op::CondBr
                | Op::Cmp(_)
                | Op::Phi
                | Op::Select
                | Op::Ret
                | Op::Unreachable
                | Op::ExtractValue(_)
                | Op::InsertValue(_)
        ),
    }
}

#[inline]
pub(super) fn check_alignment(target: &Target, align: Option<Align>) -> Result<()> {
    if align <= Some(OLD_GREATEST) {
        return Ok(());
    }
    target.require(Construct { name: "an alignment above 512 MiB", releases: releases!(14) })
}
