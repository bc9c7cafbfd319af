//! Folding on request. A builder that folds fails the quick check of its operands, so all that is
//! here stays off the path of one that does not.

use std::panic::Location;

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::instructions::addressing::check_gep;
use crate::{Module, Type, Value, sys};

/// Folding.
///
/// A builder that folds gives a constant, and builds nothing, where all the operands are constants.
/// The result is the same on every host. The manual's page on constants lists what is folded.
///
/// ```
/// use llvm_compat::{Builder, Module};
///
/// let module = Module::new("initialisers");
/// let b = Builder::folding(&module);
/// let size = b.shl(b.add(module.constant(1), module.constant(2))?, module.constant(10))?;
/// module.add_global("size", module.i32())?.set_initializer(size)?;
/// assert_eq!(size.to_i64(), Some(3072));
/// assert!(b.sdiv(size, module.constant(0)).is_err());
///
/// let f = module.add_function("f", module.fn_type(module.i32(), &[module.i32()])?)?;
/// b.move_to(f.add_block("entry"))?;
/// assert!(b.neg(size)?.is_constant() && !b.neg(f.param(0)?)?.is_constant());
/// b.set_folding(false);
/// assert!(!b.is_folding() && !b.neg(size)?.is_constant());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    /// A builder that folds and stands nowhere. Until it is [moved](Self::move_to), whatever is not
    /// a constant is an error, as it is in an initialiser.
    pub fn folding(module: &'m Module) -> Self {
        let builder = Self::new(module);
        builder.set_folding(true);
        builder
    }

    /// Turns folding on or off for this builder. It starts off.
    ///
    /// From then on, the flags that only permit something, such as
    /// [`no_signed_wrap`](Value::no_signed_wrap), do nothing to a constant of this module rather
    /// than fail.
    pub fn set_folding(&self, folds: bool) {
        if folds {
            self.module.state().has_folding_builder.set(true);
        }
        self.unless_folding.set(if folds { std::ptr::null() } else { self.module });
    }

    /// Whether it [folds](Self::set_folding).
    pub fn is_folding(&self) -> bool {
        self.unless_folding.get().is_null()
    }

    /// [Admits](Self::admit) the operands, unless they fold to a constant. `fold` checks their
    /// types, and gives `None` if it takes an instruction.
    #[inline(always)]
    #[track_caller]
    pub(super) fn admit_or_fold<const N: usize>(
        &self,
        name: &str,
        operands: [Value<'m>; N],
        fold: impl FnOnce() -> Result<Option<Value<'m>>>,
    ) -> Result<Option<Value<'m>>> {
        let module = self.unless_folding.get();
        if operands.iter().all(|operand| std::ptr::eq(operand.module(), module))
            && self.admits_own(&operands)
        {
            return Ok(None);
        }
        // Copies, or the originals would be put into memory before the check above.
        #[allow(clippy::redundant_closure)]
        self.fold_or_admit(name, &{ operands }, move || fold())
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn fold_or_admit(
        &self,
        name: &str,
        operands: &[Value<'m>],
        fold: impl FnOnce() -> Result<Option<Value<'m>>>,
    ) -> Result<Option<Value<'m>>> {
        let caller = Location::caller();
        if self.folds(operands) {
            if let Some(constant) = fold().map_err(|error| error.at(caller))? {
                return Ok(Some(constant));
            }
            self.check_can_build(name, operands)?;
        }
        self.explain_refusal(operands).map(|()| None)
    }

    /// As [`admit`](Self::admit), for an operation that comes to `fold_or_admit` later.
    #[track_caller]
    pub(super) fn admit_unless_folded(&self, operands: &[Value<'m>]) -> Result<()> {
        if self.folds(operands) { Ok(()) } else { self.admit(operands) }
    }

    /// Whether it folds, and all of these are constants of its module.
    pub(super) fn folds(&self, operands: &[Value<'m>]) -> bool {
        self.is_folding()
            && operands.iter().all(|it| it.ty().is_of(self.module) && it.is_constant())
    }

    #[track_caller]
    fn check_can_build(&self, name: &str, operands: &[Value<'m>]) -> Result<()> {
        if self.block().raw_function().is_null() {
            let given: Vec<_> = operands.iter().map(|operand| operand.describe()).collect();
            fail!(
                InvalidArgument,
                "`{name}` of ({}) does not fold to a constant, and the builder stands in no function",
                given.join(", ")
            );
        }
        Ok(())
    }

    /// [Admits](Self::admit) the pointer of a GEP, unless that folds. The constant is not in
    /// bounds, so that a field of a null pointer gives its offset.
    #[inline(always)]
    #[track_caller]
    pub(super) fn admit_or_fold_gep(
        &self,
        ty: Type<'m>,
        pointer: Value<'m>,
        indices: &[Value<'m>],
    ) -> Result<Option<Value<'m>>> {
        self.admit_or_fold("gep", [pointer], move || self.fold_gep(ty, pointer, indices))
    }

    /// The same for the GEP of a field.
    #[inline(always)]
    #[track_caller]
    pub(super) fn admit_or_fold_field(
        &self,
        ty: Type<'m>,
        pointer: Value<'m>,
        field: u32,
    ) -> Result<Option<Value<'m>>> {
        let fold =
            move || self.fold_gep(ty, pointer, &[0, field].map(|it| self.module.constant(it)));
        self.admit_or_fold("struct_gep", [pointer], fold)
    }

    fn fold_gep(
        &self,
        ty: Type<'m>,
        pointer: Value<'m>,
        indices: &[Value<'m>],
    ) -> Result<Option<Value<'m>>> {
        if !self.folds(indices) || ty.is_scalable() {
            return Ok(None);
        }
        self.admit_type(ty)?;
        check_gep(ty, pointer, indices)?;
        Ok(self.module.const_gep(ty, pointer, indices).ok())
    }
}

impl Value<'_> {
    /// Whether a flag is to be left out, because a builder may have folded its instruction.
    pub(in crate::ir) fn ignores_flag(self, flag: u32) -> bool {
        let only_permits = matches!(
            flag,
            sys::LC_FLAG_NO_SIGNED_WRAP
                | sys::LC_FLAG_NO_UNSIGNED_WRAP
                | sys::LC_FLAG_EXACT
                | sys::LC_FLAG_IN_BOUNDS
                | sys::LC_FLAG_FAST_MATH
                | sys::LC_FLAG_NON_NEGATIVE
                | sys::LC_FLAG_DISJOINT
                | sys::LC_FLAG_SAME_SIGN
        );
        only_permits && self.module().state().has_folding_builder.get() && self.is_constant()
    }
}
