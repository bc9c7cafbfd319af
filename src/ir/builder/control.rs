//! Terminators and phis.

use std::collections::HashSet;
use std::ptr::null_mut;

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::instructions::addressing::check_access;
use crate::ir::instructions::switch::check_case;
use crate::ir::types::Form;
use crate::sys::{self, LLVMValueRef};
use crate::{Block, Phi, Type, Value};

/// Control flow.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let target = f.param(0)?; // ptr
/// let [jump, done, never] = ["jump", "done", "never"].map(|name| f.add_block(name));
/// b.br(jump)?;
/// b.move_to(jump)?;
/// b.indirect_br(b.select(b.is_null(target)?, done.address()?, target)?, &[done, never])?;
/// b.move_to(done)?;
/// b.ret_void()?;
/// b.move_to(never)?;
/// b.unreachable()?;
/// assert_eq!(jump.successors(), [done, never]);
/// module.verify()?;
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    /// Returns a value.
    #[doc(alias = "build_return")]
    #[track_caller]
    pub fn ret(&self, value: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let value = value.into();
        self.admit_terminator(&[value], &[])?;
        let function = self.function()?;
        let wanted = function.result_type();
        if value.ty() != wanted {
            fail!(
                TypeMismatch.expected(wanted).found(value.ty()).in_function(function.name()),
                "`{}` returns `{wanted}`, not `{}`",
                function.name(),
                value.ty()
            );
        }
        // The result of a call that gives nothing can be returned like any other.
        let raw = if wanted.is_void() { null_mut() } else { self.convert(value, wanted).raw() };
        // SAFETY: the position is admitted, and the value has the function's very result type.
        Ok(self.effect(unsafe { sys::lc_build_ret(self.cursor(), raw) }))
    }

    /// Returns from a `void` function.
    #[doc(alias = "build_return")]
    #[track_caller]
    pub fn ret_void(&self) -> Result<Value<'m>> {
        self.admit_terminator(&[], &[])?;
        let function = self.function()?;
        if !function.result_type().is_void() {
            fail!(
                TypeMismatch
                    .expected(function.result_type())
                    .found("void")
                    .in_function(function.name()),
                "`{}` returns `{}`, not `void`",
                function.name(),
                function.result_type()
            );
        }
        // SAFETY: the position is admitted.
        Ok(self.effect(unsafe { sys::lc_build_ret(self.cursor(), null_mut()) }))
    }

    /// Goes to a block.
    #[doc(alias = "build_unconditional_branch")]
    #[inline]
    #[track_caller]
    pub fn br(&self, to: Block<'m>) -> Result<Value<'m>> {
        self.admit_terminator(&[], &[to])?;
        // SAFETY: the position and the block are admitted.
        Ok(self.effect(unsafe { sys::lc_build_br(self.cursor(), to.raw()) }))
    }

    /// Goes to one of two blocks, by an `i1`. [`phi`](Self::phi) has an example.
    #[doc(alias = "build_conditional_branch")]
    #[inline]
    #[track_caller]
    pub fn cond_br(
        &self,
        condition: impl Into<Value<'m>>,
        yes: Block<'m>,
        no: Block<'m>,
    ) -> Result<Value<'m>> {
        let condition = condition.into();
        self.admit_terminator(&[condition], &[yes, no])?;
        condition.check_type(self.module.i1(), "the condition of a branch")?;
        // SAFETY: all are admitted, and the condition is an `i1`.
        Ok(self.effect(unsafe {
            sys::lc_build_cond_br(self.cursor(), condition.raw(), yes.raw(), no.raw())
        }))
    }

    /// Goes to the block of the case that an integer equals, or else to `otherwise`.
    /// [`Switch::add_case`](crate::Switch::add_case) adds cases later.
    /// [`Switch`](crate::Switch) has an example.
    #[doc(alias = "build_switch")]
    #[track_caller]
    pub fn switch(
        &self,
        value: impl Into<Value<'m>>,
        otherwise: Block<'m>,
        cases: &[(Value<'m>, Block<'m>)],
    ) -> Result<Value<'m>> {
        let value = value.into();
        self.admit_terminator(&[value], &[otherwise])?;
        if !matches!(value.ty().form(), Form::Int(_)) {
            fail!(
                TypeMismatch.found(value.ty()),
                "a switch tests an integer, not `{}`",
                value.ty()
            );
        }
        let mut seen = HashSet::with_capacity(cases.len());
        for &(case, to) in cases {
            check_case(value, case, to, self.at.get().function)?;
            if !seen.insert(case.raw()) {
                fail!(InvalidArgument, "the switch has two cases for {}", case.describe());
            }
        }
        // SAFETY: all are admitted, and the cases are distinct constants of the value's type.
        unsafe {
            let raw = sys::lc_build_switch(self.cursor(), value.raw(), otherwise.raw());
            cases.iter().for_each(|(case, to)| sys::LLVMAddCase(raw, case.raw(), to.raw()));
            Ok(self.effect(raw))
        }
    }

    /// Goes to the block at an [address](Block::address), which is one of `possible`.
    #[doc(alias = "build_indirect_branch")]
    #[track_caller]
    pub fn indirect_br(
        &self,
        address: impl Into<Value<'m>>,
        possible: &[Block<'m>],
    ) -> Result<Value<'m>> {
        let address = address.into();
        self.admit_terminator(&[address], possible)?;
        let address =
            self.convert(address, check_access("`indirect_br`", self.module.i8(), address)?);
        // SAFETY: all are admitted, and the address is a pointer.
        unsafe {
            let raw = sys::lc_build_indirect_br(self.cursor(), address.raw());
            possible.iter().for_each(|to| sys::LLVMAddDestination(raw, to.raw()));
            Ok(self.effect(raw))
        }
    }

    /// Promises that control never gets here.
    #[doc(alias = "build_unreachable")]
    #[track_caller]
    pub fn unreachable(&self) -> Result<Value<'m>> {
        self.admit_terminator(&[], &[])?;
        // SAFETY: the position is admitted.
        Ok(self.effect(unsafe { sys::lc_build_unreachable(self.cursor()) }))
    }

    /// A phi, with no [incoming values](Phi::add_incoming) yet. Phis come first in their block.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.i32(), &[module.i1()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let condition = f.param(0)?; // i1
    /// let (entry, yes, end) = (b.block(), f.add_block("yes"), f.add_block("end"));
    /// b.cond_br(condition, yes, end)?;
    /// b.move_to(yes)?;
    /// b.br(end)?;
    /// b.move_to(end)?;
    /// let chosen = b.phi(module.i32())?.named("chosen");
    /// chosen.add_incoming(module.constant(1), yes)?;
    /// chosen.add_incoming(module.constant(0), entry)?;
    /// b.ret(chosen)?;
    /// assert_eq!(chosen.to_string(), "%chosen = phi i32 [ 1, %yes ], [ 0, %entry ]");
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_phi")]
    #[inline]
    #[track_caller]
    pub fn phi(&self, ty: Type<'m>) -> Result<Phi<'m>> {
        if !ty.is_of(self.module) || !ty.is_value_type() {
            self.module.check_parts("a phi", &[ty])?;
        }
        let at = self.head_of_block("a phi")?;
        // SAFETY: only phis stand before the place, and the type is one that a value can have.
        Ok(Phi::new(Value::new(unsafe { sys::lc_build_phi(&at, ty.raw()) }, ty)))
    }

    /// The handle of an instruction with no result.
    #[inline]
    pub(super) fn effect(&self, raw: LLVMValueRef) -> Value<'m> {
        Value::new(raw, self.module.void())
    }
}
