//! Atomic operations. Loads and stores become atomic through [`Value::atomic`].

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::coded_enum;
use crate::ir::instructions::addressing::check_access;
use crate::ir::instructions::flags::atomic_size;
use crate::ir::types::Scalar;
use crate::{AtomicOrdering, Value, sys};

coded_enum! {
    /// What [`Builder::atomic_rmw`] stores, given the old value and its operand.
    /// [`Builder::atomic_rmw`] has an example.
    #[doc(alias = "AtomicRMWBinOp")]
    AtomicOp {
        /// The operand: an integer, a float or a pointer.
        Exchange = 0,
        /// Their sum.
        Add = 1,
        /// The old value less the operand.
        Sub = 2,
        /// Their bitwise and.
        And = 3,
        /// The complement of that.
        Nand = 4,
        /// Their bitwise or.
        Or = 5,
        /// Their bitwise exclusive or.
        Xor = 6,
        /// The larger, as signed.
        SMax = 7,
        /// The smaller, as signed.
        SMin = 8,
        /// The larger, as unsigned.
        UMax = 9,
        /// The smaller, as unsigned.
        UMin = 10,
        /// The sum of floats.
        FAdd = 11,
        /// The difference of floats.
        FSub = 12,
    }
}

/// Atomic operations. Each is aligned to its size.
impl<'m> Builder<'m> {
    /// Reads, changes and writes a value in one step, and gives the old one.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let counter = f.param(0)?; // ptr
    /// let before = b.atomic_rmw(AtomicOp::Add, counter, module.constant(1), AtomicOrdering::SeqCst)?;
    /// assert!(before.to_string().contains("atomicrmw add"));
    /// assert_eq!(Instruction::try_from(before)?.ordering(), Some(AtomicOrdering::SeqCst));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_atomicrmw")]
    #[track_caller]
    pub fn atomic_rmw(
        &self,
        op: AtomicOp,
        pointer: impl Into<Value<'m>>,
        operand: impl Into<Value<'m>>,
        ordering: AtomicOrdering,
    ) -> Result<Value<'m>> {
        let (pointer, operand) = (pointer.into(), operand.into());
        self.admit(&[pointer, operand])?;
        check_ordering("`atomic_rmw`", ordering, &[AtomicOrdering::Unordered])?;
        let (ty, size) = (operand.ty(), atomic_size(operand.ty())?);
        let wanted = match op {
            AtomicOp::Exchange => ty.scalar(),
            AtomicOp::FAdd | AtomicOp::FSub => Scalar::Float,
            _ => Scalar::Int,
        };
        if ty.scalar() != wanted {
            fail!(TypeMismatch, "the atomic operation {op:?} does not take `{ty}`");
        }
        let address = check_access("`atomic_rmw`", ty, pointer)?;
        if ty.scalar() == Scalar::Pointer && !sys::compat::ATOMIC_EXCHANGE_TAKES_POINTERS {
            let word = self.module.int(size * 8)?;
            let pointer =
                self.convert(pointer, word.pointer_in_valid(address.address_space().unwrap_or(0)));
            let old = self.atomic_rmw(op, pointer, self.ptr_to_int(operand, word)?, ordering)?;
            let old = self.int_to_ptr(old, ty)?;
            self.module.state().conversions.borrow_mut().exchanged_pointers.insert(old.raw());
            return Ok(old);
        }
        let pointer = self.convert(pointer, address);
        // SAFETY: both are admitted, and the operation takes the type that the pointer points to.
        let raw = unsafe {
            sys::lc_build_atomic_rmw(
                self.cursor(),
                op.code(),
                pointer.raw(),
                operand.raw(),
                size,
                ordering.code(),
            )
        };
        Ok(Value::new(raw, ty))
    }

    /// Stores `replacement` if the memory holds `expected`, an integer or a pointer. Gives a struct
    /// of the old value and an `i1` that says whether it stored.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let lock = f.param(0)?; // ptr
    /// use AtomicOrdering::{Acquire, Relaxed};
    ///
    /// let (free, taken) = (module.constant(0), module.constant(1));
    /// let outcome = b.cmpxchg(lock, free, taken, Acquire, Relaxed)?.weak()?;
    /// assert_eq!(b.extract_value(outcome, 1)?.ty(), module.i1());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_cmpxchg")]
    #[track_caller]
    pub fn cmpxchg(
        &self,
        pointer: impl Into<Value<'m>>,
        expected: impl Into<Value<'m>>,
        replacement: impl Into<Value<'m>>,
        success: AtomicOrdering,
        failure: AtomicOrdering,
    ) -> Result<Value<'m>> {
        use AtomicOrdering::{AcqRel, Release, Unordered};
        let (pointer, expected, replacement) =
            (pointer.into(), expected.into(), replacement.into());
        self.admit(&[pointer, expected, replacement])?;
        check_ordering("`cmpxchg`", success, &[Unordered])?;
        check_ordering("a failed `cmpxchg`", failure, &[Unordered, Release, AcqRel])?;
        let (ty, size) = (expected.ty(), atomic_size(expected.ty())?);
        if ty.scalar() == Scalar::Float {
            fail!(TypeMismatch.found(ty), "`cmpxchg` compares integers or pointers, not `{ty}`");
        }
        replacement.check_type(ty, "the replacement in `cmpxchg`")?;
        let result = self.module.struct_type(&[ty, self.module.i1()])?;
        let pointer = self.convert(pointer, check_access("`cmpxchg`", ty, pointer)?).raw();
        let (expected, replacement) = (expected.raw(), self.convert(replacement, ty).raw());
        // SAFETY: all are admitted, and both values have the type that the pointer points to.
        let raw = unsafe {
            sys::lc_build_cmpxchg(
                self.cursor(),
                pointer,
                expected,
                replacement,
                size,
                success.code(),
                failure.code(),
            )
        };
        Ok(Value::new(raw, result))
    }

    /// Orders the accesses before and after it.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let fence = b.fence(AtomicOrdering::Release)?.sync_scope("singlethread")?;
    /// assert_eq!(fence.to_string(), r#"fence syncscope("singlethread") release"#);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "build_fence")]
    #[track_caller]
    pub fn fence(&self, ordering: AtomicOrdering) -> Result<Value<'m>> {
        self.admit(&[])?;
        check_ordering("a fence", ordering, &[AtomicOrdering::Unordered, AtomicOrdering::Relaxed])?;
        // SAFETY: the position is admitted.
        Ok(Value::new(
            unsafe { sys::lc_build_fence(self.cursor(), ordering.code()) },
            self.module.void(),
        ))
    }
}

#[track_caller]
fn check_ordering(what: &str, ordering: AtomicOrdering, refused: &[AtomicOrdering]) -> Result<()> {
    if refused.contains(&ordering) {
        fail!(InvalidArgument, "{what} cannot have the ordering {ordering:?}");
    }
    Ok(())
}
