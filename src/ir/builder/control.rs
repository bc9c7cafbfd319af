//! Terminators, phis and exception handling.

use std::collections::HashSet;
use std::ptr::null_mut;

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::addressing::check_access;
use crate::ir::switch::check_case;
use crate::ir::types::Form;
use crate::ir::value::lend_values;
use crate::sys::{self, LLVMValueRef};
use crate::{Block, Phi, Type, TypeKind, Value};

/// Control flow.
impl<'m> Builder<'m> {
    /// Returns a value.
    #[track_caller]
    pub fn ret(&self, value: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let value = value.into();
        self.admit_terminator(&[value], &[])?;
        let function = self.function()?;
        let wanted = function.result_type();
        if value.ty() != wanted {
            fail!(TypeMismatch, "`{}` returns `{wanted}`, not `{}`", function.name(), value.ty());
        }
        // The result of a call that gives nothing can be returned like any other.
        let raw = if wanted.is_void() { null_mut() } else { self.convert(value, wanted).raw() };
        // SAFETY: the position is admitted, and the value has the function's very result type.
        Ok(self.effect(unsafe { sys::lc_build_ret(self.cursor(), raw) }))
    }

    /// Returns from a `void` function.
    #[track_caller]
    pub fn ret_void(&self) -> Result<Value<'m>> {
        self.admit_terminator(&[], &[])?;
        let function = self.function()?;
        if !function.result_type().is_void() {
            fail!(
                TypeMismatch,
                "`{}` returns `{}`, not `void`",
                function.name(),
                function.result_type()
            );
        }
        // SAFETY: the position is admitted.
        Ok(self.effect(unsafe { sys::lc_build_ret(self.cursor(), null_mut()) }))
    }

    /// Goes to a block.
    #[inline]
    #[track_caller]
    pub fn br(&self, to: Block<'m>) -> Result<Value<'m>> {
        self.admit_terminator(&[], &[to])?;
        // SAFETY: the position and the block are admitted.
        Ok(self.effect(unsafe { sys::lc_build_br(self.cursor(), to.raw()) }))
    }

    /// Goes to one of two blocks, by an `i1`.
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
            fail!(TypeMismatch, "a switch tests an integer, not `{}`", value.ty());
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
    /// # let int = module.i32();
    /// # let f = module.add_function("f", module.fn_type(int, &[module.i1()])?)?;
    /// # let entry = f.add_block("entry");
    /// # let b = Builder::at_end(entry);
    /// let (yes, end) = (f.add_block("yes"), f.add_block("end"));
    /// b.cond_br(f.param(0)?, yes, end)?;
    /// b.move_to(yes)?;
    /// b.br(end)?;
    /// b.move_to(end)?;
    /// let chosen = b.phi(int)?;
    /// chosen.add_incoming(module.constant(1), yes)?;
    /// chosen.add_incoming(module.constant(0), entry)?;
    /// b.ret(chosen)?;
    /// # module.verify()?;
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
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

    /// Receives the exception in a block that an [`invoke`](Self::invoke) unwinds to, right after
    /// any phis. The function needs a [personality](crate::Function::set_personality).
    ///
    /// `ty` is what the personality gives, a struct such as `{ ptr, i32 }`. Each clause is the
    /// symbol of a type to catch (null for any), or a constant array of those as a filter. With
    /// `cleanup`, the pad is entered for every exception.
    #[track_caller]
    pub fn landing_pad(
        &self,
        ty: Type<'m>,
        cleanup: bool,
        clauses: &[Value<'m>],
    ) -> Result<Value<'m>> {
        self.admit_type(ty)?;
        check_exception(ty)?;
        self.admit(&[])?;
        let at = self.head_of_block("a landing pad")?;
        self.check_personality("a landing pad")?;
        if !cleanup && clauses.is_empty() {
            fail!(InvalidArgument, "a landing pad is a cleanup or has a clause");
        }
        let mut converted = Vec::with_capacity(clauses.len());
        for &clause in clauses {
            self.module.check_constant(clause, "a clause of a landing pad")?;
            check_clause(clause)?;
            converted.push(clause.constant_as(clause.ty().shape())?);
        }
        // All pads of a function must have the very same type.
        let shape = ty.shape();
        // SAFETY: only phis stand before the place, and the clauses are constants.
        let raw = unsafe {
            sys::lc_build_landing_pad(&at, shape.raw(), cleanup, lend_values(&converted))
        };
        Ok(self.convert(Value::new(raw, shape), ty))
    }

    /// Goes on unwinding, with what a [landing pad](Self::landing_pad) received.
    #[track_caller]
    pub fn resume(&self, exception: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let exception = exception.into();
        self.admit_terminator(&[exception], &[])?;
        check_exception(exception.ty())?;
        self.check_personality("`resume`")?;
        let exception = self.convert(exception, exception.ty().shape());
        // SAFETY: the position and the value are admitted.
        Ok(self.effect(unsafe { sys::lc_build_resume(self.cursor(), exception.raw()) }))
    }

    #[track_caller]
    fn check_personality(&self, what: &str) -> Result<()> {
        let function = self.function()?;
        if !function.has_personality() {
            fail!(InvalidArgument, "{what} needs `{}` to have a personality", function.name());
        }
        Ok(())
    }

    /// The handle of an instruction with no result.
    #[inline]
    fn effect(&self, raw: LLVMValueRef) -> Value<'m> {
        Value::new(raw, self.module.void())
    }
}

/// Code generation takes this form for granted.
#[track_caller]
fn check_exception(ty: Type<'_>) -> Result<()> {
    match ty.fields() {
        Some(&[object, selector])
            if object == ty.module().ptr() && selector.kind() == TypeKind::Int =>
        {
            Ok(())
        }
        _ => {
            fail!(TypeMismatch, "an exception is a struct of a pointer and an integer, not `{ty}`")
        }
    }
}

#[track_caller]
fn check_clause(clause: Value<'_>) -> Result<()> {
    let is_symbol = |value: &Value<'_>| value.as_symbol().is_some();
    let is_valid = match clause.ty().form() {
        Form::Pointer { .. } => clause.is_zero() || is_symbol(&clause),
        Form::Array { .. } => clause.elements().is_some_and(|types| types.iter().all(is_symbol)),
        _ => fail!(TypeMismatch, "a clause is a pointer or an array, not `{}`", clause.ty()),
    };
    if !is_valid {
        fail!(
            InvalidArgument,
            "a clause is null, a symbol or an array of symbols, not {}",
            clause.describe()
        );
    }
    Ok(())
}
