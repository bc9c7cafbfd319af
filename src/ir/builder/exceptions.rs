//! Landing pads, and going on unwinding.

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::instructions::addressing::check_access;
use crate::ir::value::lend_values;
use crate::{Module, Type, TypeKind, Value, sys};

/// A reason for an exception to enter a [landing pad](Builder::landing_pad).
/// [`Builder::landing_pad`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Clause<'a> {
    /// Any exception enters, and is to be [resumed](Builder::resume) unless another clause matches.
    Cleanup,
    /// It catches the type that this symbol describes, or with null any type.
    Catch(Value<'a>),
    /// It takes every type but those that these symbols describe, as C++'s `throw(…)` did.
    Filter(&'a [Value<'a>]),
}

/// Exceptions.
impl<'m> Builder<'m> {
    /// Receives the exception in a block that an [`invoke`](Self::invoke) unwinds to, right after
    /// any phis. The function needs a [personality](crate::Function::set_personality).
    ///
    /// `ty` is what the personality gives, a struct such as `{ ptr, i32 }`, or
    /// [`token`](Module::token) where `rewrite-statepoints-for-gc` is to relocate pointers. There is
    /// at least one clause, and they are tried in order.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let routine = module.variadic_fn_type(module.i32(), &[])?;
    /// let cpp = module.add_function("__gxx_personality_v0", routine)?;
    /// f.set_personality(cpp)?;
    /// assert_eq!(f.personality(), Some(cpp));
    ///
    /// b.move_to(f.add_block("pad"))?;
    /// let int = module.add_global("_ZTIi", module.ptr())?;
    /// let ty = module.struct_type(&[module.ptr(), module.i32()])?;
    /// let exception = b.landing_pad(ty, &[Clause::Catch(int.into()), Clause::Cleanup])?;
    /// let selector = b.extract_value(exception, 1)?;
    /// let is_int = b.icmp(IntPredicate::Eq, selector, b.exception_type_id(int)?)?;
    /// let (catch, pass_on) = (f.add_block("catch"), f.add_block("pass_on"));
    /// b.cond_br(is_int, catch, pass_on)?;
    /// b.move_to(pass_on)?;
    /// b.resume(exception)?;
    /// assert!(b.is_terminated());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_landing_pad")]
    #[track_caller]
    pub fn landing_pad(&self, ty: Type<'m>, clauses: &[Clause<'_>]) -> Result<Value<'m>> {
        self.admit_type(ty)?;
        if !ty.is_token() {
            check_exception(ty)?;
        }
        self.admit(&[])?;
        let at = self.head_of_block("a landing pad")?;
        self.check_personality("a landing pad")?;
        if clauses.is_empty() {
            fail!(InvalidArgument, "a landing pad needs a clause");
        }
        let mut operands = Vec::with_capacity(clauses.len());
        for clause in clauses {
            operands.extend(clause.operand(self.module)?);
        }
        // All pads of a function must have the very same type.
        let (shape, cleanup) = (ty.shape(), clauses.contains(&Clause::Cleanup));
        // SAFETY: only phis stand before the place, and the operands are constants of this module.
        let raw =
            unsafe { sys::lc_build_landing_pad(&at, shape.raw(), cleanup, lend_values(&operands)) };
        Ok(self.convert(Value::new(raw, shape), ty))
    }

    /// Goes on unwinding, with what a [landing pad](Self::landing_pad) received.
    /// [`landing_pad`](Self::landing_pad) has an example.
    #[doc(alias = "build_resume")]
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

    /// The selector that a [landing pad](Self::landing_pad) gives when it catches this type.
    /// [`landing_pad`](Self::landing_pad) has an example.
    #[track_caller]
    pub fn exception_type_id(&self, caught: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let caught = caught.into();
        self.module.check_constant(caught, "the type of an exception")?;
        check_access("`exception_type_id`", self.module.i8(), caught)?;
        self.intrinsic("llvm.eh.typeid.for", self.module.i32(), &[caught])
    }

    #[track_caller]
    pub(super) fn check_personality(&self, what: &str) -> Result<()> {
        let function = self.function()?;
        if !function.has_personality() {
            fail!(InvalidArgument, "{what} needs `{}` to have a personality", function.name());
        }
        Ok(())
    }
}

impl<'a> Clause<'a> {
    /// The constant that stands for it. A cleanup is a flag of the pad instead.
    #[track_caller]
    fn operand(self, module: &'a Module) -> Result<Option<Value<'a>>> {
        match self {
            Self::Cleanup => Ok(None),
            Self::Catch(caught) => {
                check_described_type(module, caught, caught.is_zero())?;
                Ok(Some(caught.constant_as(caught.ty().shape())?))
            }
            Self::Filter(allowed) => {
                for &ty in allowed {
                    check_described_type(module, ty, false)?;
                }
                let element = allowed.first().map_or(module.ptr(), |first| first.ty().shape());
                Ok(Some(element.array(allowed.len() as u64)?.const_aggregate(allowed)?))
            }
        }
    }
}

#[track_caller]
fn check_described_type(module: &Module, described: Value<'_>, is_any: bool) -> Result<()> {
    module.check_constant(described, "a type in a clause")?;
    if described.ty().kind() != TypeKind::Pointer {
        fail!(
            TypeMismatch.found(described.ty()),
            "a type in a clause is a pointer, not `{}`",
            described.ty()
        );
    }
    if !is_any && described.as_symbol().is_none() {
        fail!(InvalidArgument, "a type in a clause is a symbol, not {}", described.describe());
    }
    Ok(())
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
            fail!(
                TypeMismatch.found(ty),
                "an exception is a struct of a pointer and an integer, not `{ty}`"
            )
        }
    }
}
