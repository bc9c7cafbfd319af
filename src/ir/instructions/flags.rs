//! What refines an instruction after it is built: wrap and fast-math flags, alignment,
//! volatility and ordering.

use std::ops::BitOr;

use crate::error::{Result, fail};
use crate::ir::types::Scalar;
use crate::ir::{
    AtomicOp, Instruction, Opcode, Type, Value, check_alignment, check_text, coded_enum,
};
use crate::sys;

/// Liberties that the optimiser may take with a floating-point operation. Combine them with `|`.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.f64()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?.named("x"); // double
/// let sum = b.fadd(x, x)?.fast_math(FastMath::NO_NANS | FastMath::CONTRACT)?.named("sum");
/// assert_eq!(sum.to_string(), "%sum = fadd nnan contract double %x, %x");
/// assert!(Instruction::try_from(sum)?.fast_math_flags().contains(FastMath::CONTRACT));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "FastMathFlags")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FastMath(u8);

impl FastMath {
    /// None: the result is that of IEEE 754.
    pub const NONE: Self = Self(0);
    /// Operations may be regrouped.
    pub const REASSOCIATE: Self = Self(1);
    /// No operand or result is a NaN.
    pub const NO_NANS: Self = Self(1 << 1);
    /// No operand or result is infinite.
    pub const NO_INFINITIES: Self = Self(1 << 2);
    /// The sign of a zero does not matter.
    pub const NO_SIGNED_ZEROS: Self = Self(1 << 3);
    /// A division may become a multiplication by the reciprocal.
    pub const RECIPROCAL: Self = Self(1 << 4);
    /// A multiplication and an addition may be fused.
    pub const CONTRACT: Self = Self(1 << 5);
    /// Functions such as `sin` and `sqrt` may be approximated.
    pub const APPROXIMATE: Self = Self(1 << 6);
    /// All of these: `fast`.
    pub const ALL: Self = Self(0x7f);

    /// Whether all of `other` are among these.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for FastMath {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

coded_enum! {
    /// How an atomic operation is ordered against other accesses.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let flag = f.param(0)?; // ptr
    /// let read = b.load(module.i32(), flag)?.atomic(AtomicOrdering::Acquire)?;
    /// assert_eq!(Instruction::try_from(read)?.ordering(), Some(AtomicOrdering::Acquire));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    AtomicOrdering {
        /// Only whole values are seen, as with Java's plain fields. For loads and stores.
        Unordered = 1,
        /// One order for each address: `monotonic` in IR.
        Relaxed = 2,
        /// Later accesses stay after it.
        Acquire = 4,
        /// Earlier accesses stay before it.
        Release = 5,
        /// Both.
        AcqRel = 6,
        /// Both, and one order for all such operations.
        SeqCst = 7,
    }
}

/// Flags. Each sets one on the instruction that gives this value and returns the value, so that
/// it can follow the builder's call.
///
/// ```
/// # let module = llvm_compat::Module::new("flags");
/// # let f = module.add_function("f", module.fn_type(module.i32(), &[module.i32().pointer()])?)?;
/// # let (b, pointer) = (llvm_compat::Builder::at_end(f.add_block("")), f.param(0)?);
/// let x = b.load(module.i32(), pointer)?.aligned(1)?.volatile()?.named("x");
/// let y = b.add(x, x)?.no_signed_wrap()?.named("y");
/// assert_eq!(y.to_string(), "%y = add nsw i32 %x, %x");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Value<'m> {
    /// An `add`, `sub`, `mul` or `shl` that overflows as signed gives poison: `nsw`.
    #[doc(alias = "build_int_nsw_add", alias = "build_int_nsw_sub")]
    #[doc(alias = "build_int_nsw_mul", alias = "build_int_nsw_neg")]
    #[doc(alias("const_nsw_add", "const_nsw_sub", "const_nsw_mul", "const_nsw_neg"))]
    #[track_caller]
    pub fn no_signed_wrap(self) -> Result<Self> {
        self.set_flag(sys::LC_FLAG_NO_SIGNED_WRAP, 1, "have a wrap flag")
    }

    /// An `add`, `sub`, `mul` or `shl` that overflows as unsigned gives poison: `nuw`.
    #[doc(alias = "build_int_nuw_add", alias = "build_int_nuw_sub")]
    #[doc(alias = "build_int_nuw_mul", alias = "build_int_nuw_neg")]
    #[doc(alias("const_nuw_add", "const_nuw_sub", "const_nuw_mul", "const_nuw_neg"))]
    #[track_caller]
    pub fn no_unsigned_wrap(self) -> Result<Self> {
        self.set_flag(sys::LC_FLAG_NO_UNSIGNED_WRAP, 1, "have a wrap flag")
    }

    /// A division or right shift that loses bits gives poison.
    #[doc(alias = "build_int_exact_signed_div")]
    #[doc(alias("const_exact_signed_div", "const_exact_unsigned_div"))]
    #[track_caller]
    pub fn exact(self) -> Result<Self> {
        self.set_flag(sys::LC_FLAG_EXACT, 1, "be exact")
    }

    /// A GEP that leaves its object gives poison.
    #[doc(alias = "build_in_bounds_gep")]
    #[track_caller]
    pub fn in_bounds(self) -> Result<Self> {
        self.set_flag(sys::LC_FLAG_IN_BOUNDS, 1, "be in bounds")
    }

    /// A `zext` or `uitofp` of a negative number gives poison: `nneg`. LLVM before 18 has no such
    /// flag and leaves it out, as 18 does for `uitofp`.
    #[track_caller]
    pub fn non_negative(self) -> Result<Self> {
        self.set_flag(sys::LC_FLAG_NON_NEGATIVE, 1, "be non-negative")
    }

    /// An `or` of numbers that share a bit gives poison. LLVM before 18 leaves the flag out.
    #[track_caller]
    pub fn disjoint(self) -> Result<Self> {
        self.set_flag(sys::LC_FLAG_DISJOINT, 1, "be disjoint")
    }

    /// An `icmp` of numbers whose signs differ gives poison. LLVM before 20 leaves the flag out.
    #[track_caller]
    pub fn same_sign(self) -> Result<Self> {
        self.set_flag(sys::LC_FLAG_SAME_SIGN, 1, "have the flag `samesign`")
    }

    /// Sets the liberties of a floating-point operation, comparison, phi, select or call.
    #[doc(alias = "set_fast_math_flags")]
    #[track_caller]
    pub fn fast_math(self, flags: FastMath) -> Result<Self> {
        self.set_flag(sys::LC_FLAG_FAST_MATH, flags.0.into(), "have fast-math flags")
    }

    /// Sets the alignment, a power of two, of an `alloca` or a memory access.
    #[doc(alias = "set_alignment")]
    #[track_caller]
    pub fn aligned(self, bytes: u32) -> Result<Self> {
        check_alignment(bytes.into())?;
        self.set_flag(sys::LC_FLAG_ALIGN, bytes.into(), "have an alignment")
    }

    /// A memory access happens exactly as written.
    #[track_caller]
    pub fn volatile(self) -> Result<Self> {
        self.set_flag(sys::LC_FLAG_VOLATILE, 1, "be volatile")
    }

    /// A `cmpxchg` may fail although the values are equal.
    #[track_caller]
    pub fn weak(self) -> Result<Self> {
        self.set_flag(sys::LC_FLAG_WEAK, 1, "be weak")
    }

    /// Makes a load or store atomic. Unless its alignment was changed, that becomes its size.
    #[track_caller]
    pub fn atomic(self, ordering: AtomicOrdering) -> Result<Self> {
        use AtomicOrdering::{AcqRel, Acquire, Release};
        let instruction = Instruction::try_from(self)?;
        let opcode = instruction.opcode();
        if matches!(
            (opcode, ordering),
            (Opcode::Load, Release | AcqRel) | (Opcode::Store, Acquire | AcqRel)
        ) {
            fail!(InvalidArgument, "a `{opcode}` cannot have the ordering {ordering:?}");
        }
        if let (Opcode::Load | Opcode::Store, Some(ty)) = (opcode, instruction.stated_type()) {
            let size = atomic_size(ty)?;
            if instruction.alignment() == Some(ty.access_align()) {
                self.aligned(size)?;
            }
        }
        self.set_flag(sys::LC_FLAG_ORDERING, ordering.code().into(), "be made atomic")
    }

    /// Orders an atomic operation only within a scope: `singlethread`, or one of the target's.
    #[track_caller]
    pub fn sync_scope(self, scope: &str) -> Result<Self> {
        check_text("the name of a scope", scope)?;
        let instruction = self.flag_holder()?;
        // SAFETY: the instruction is live.
        if !unsafe { sys::lc_set_sync_scope(instruction.raw(), sys::lend(scope)) } {
            fail!(
                InvalidArgument,
                "this `{}` is not atomic, so it has no scope",
                instruction.opcode()
            );
        }
        Ok(self)
    }

    /// The instruction, not erased, that flags on this value are meant for.
    #[track_caller]
    pub(super) fn flag_holder(self) -> Result<Instruction<'m>> {
        let instruction = Instruction::try_from(self)?;
        instruction.live_block()?;
        let conversions = &self.module().state().conversions;
        if !sys::compat::ATOMIC_EXCHANGE_TAKES_POINTERS
            && conversions.borrow().exchanged_pointers.contains(&instruction.raw())
        {
            return Instruction::try_from(instruction.operand_at(0));
        }
        Ok(instruction)
    }

    #[track_caller]
    pub(in crate::ir) fn set_flag(self, flag: u32, value: u64, ability: &str) -> Result<Self> {
        let instruction = match self.flag_holder() {
            Err(_) if self.ignores_flag(flag) => return Ok(self),
            holder => holder?,
        };
        // SAFETY: the instruction is live, and callers have checked the value.
        if !unsafe { sys::lc_flag_set(instruction.raw(), flag, value) } {
            fail!(
                InvalidArgument,
                "the `{}` of type `{}` cannot {ability}",
                instruction.opcode(),
                self.ty()
            );
        }
        Ok(self)
    }
}

/// Flags, as they are set.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32(), module.ptr()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// let pointer = f.param(1)?; // ptr
/// let sum = Instruction::try_from(b.add(x, x)?.no_unsigned_wrap()?)?;
/// assert!(sum.has_no_unsigned_wrap() && !sum.has_no_signed_wrap());
/// assert!(Instruction::try_from(b.sdiv(sum, x)?.exact()?)?.is_exact());
/// let store = Instruction::try_from(b.store(x, pointer)?.aligned(2)?.volatile()?)?;
/// assert_eq!((store.alignment(), store.is_volatile()), (Some(2), true));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Instruction<'_> {
    /// Whether it has [`no_signed_wrap`](Value::no_signed_wrap).
    #[doc(alias = "get_no_signed_wrap_flag")]
    pub fn has_no_signed_wrap(self) -> bool {
        self.flag(sys::LC_FLAG_NO_SIGNED_WRAP) == Some(1)
    }

    /// Whether it has [`no_unsigned_wrap`](Value::no_unsigned_wrap).
    #[doc(alias = "get_no_unsigned_wrap_flag")]
    pub fn has_no_unsigned_wrap(self) -> bool {
        self.flag(sys::LC_FLAG_NO_UNSIGNED_WRAP) == Some(1)
    }

    /// Whether it is [`exact`](Value::exact).
    #[doc(alias = "get_exact_flag")]
    pub fn is_exact(self) -> bool {
        self.flag(sys::LC_FLAG_EXACT) == Some(1)
    }

    /// Whether it is [`in_bounds`](Value::in_bounds).
    #[doc(alias = "get_in_bounds_flag")]
    pub fn is_in_bounds(self) -> bool {
        self.flag(sys::LC_FLAG_IN_BOUNDS) == Some(1)
    }

    /// Whether it is [`volatile`](Value::volatile).
    #[doc(alias = "get_volatile")]
    pub fn is_volatile(self) -> bool {
        self.flag(sys::LC_FLAG_VOLATILE) == Some(1)
    }

    /// Whether it is [`weak`](Value::weak).
    pub fn is_weak(self) -> bool {
        self.flag(sys::LC_FLAG_WEAK) == Some(1)
    }

    /// Whether it is [`non_negative`](Value::non_negative), on a host that keeps the flag.
    #[doc(alias = "get_non_negative_flag")]
    pub fn is_non_negative(self) -> bool {
        self.flag(sys::LC_FLAG_NON_NEGATIVE) == Some(1)
    }

    /// Whether it is [`disjoint`](Value::disjoint), on a host that keeps the flag.
    #[doc(alias = "get_disjoint_flag")]
    pub fn is_disjoint(self) -> bool {
        self.flag(sys::LC_FLAG_DISJOINT) == Some(1)
    }

    /// Whether it has [`same_sign`](Value::same_sign), on a host that keeps the flag.
    #[doc(alias = "get_same_sign_flag")]
    pub fn has_same_sign(self) -> bool {
        self.flag(sys::LC_FLAG_SAME_SIGN) == Some(1)
    }

    /// What an `atomicrmw` does, if that is an operation which every host has.
    #[doc(alias = "get_atomic_rmw_bin_op")]
    pub fn atomic_op(self) -> Option<AtomicOp> {
        let holder = self.flag_holder().unwrap_or(self);
        AtomicOp::from_code(holder.flag(sys::LC_FLAG_ATOMIC_OP)? as u32)
    }

    /// Whether it can have [`fast_math`](Value::fast_math) flags.
    #[doc(alias = "can_use_fast_math_flags")]
    pub fn takes_fast_math(self) -> bool {
        self.flag(sys::LC_FLAG_FAST_MATH).is_some()
    }

    /// Its [`fast_math`](Value::fast_math) flags.
    #[doc(alias = "get_fast_math_flags")]
    pub fn fast_math_flags(self) -> FastMath {
        FastMath(self.flag(sys::LC_FLAG_FAST_MATH).unwrap_or(0) as u8)
    }

    /// The alignment of an `alloca` or a memory access.
    #[doc(alias = "get_alignment")]
    pub fn alignment(self) -> Option<u32> {
        self.flag(sys::LC_FLAG_ALIGN)?.try_into().ok()
    }

    /// The ordering of an atomic operation; for a `cmpxchg`, that on success.
    #[doc(alias = "get_atomic_ordering")]
    pub fn ordering(self) -> Option<AtomicOrdering> {
        AtomicOrdering::from_code(self.flag(sys::LC_FLAG_ORDERING)? as u32)
    }

    pub(in crate::ir) fn flag(self, flag: u32) -> Option<u64> {
        let mut value = 0;
        // SAFETY: the instruction is live, and no flag depends on its operands.
        unsafe { sys::lc_flag_get(self.raw(), flag, &mut value) }.then_some(value)
    }
}

/// The size of a type that every host can access atomically.
#[track_caller]
pub(in crate::ir) fn atomic_size(ty: Type<'_>) -> Result<u32> {
    let whole_bytes = ty.bits().is_some_and(|bits| bits >= 8 && bits.is_power_of_two());
    if !whole_bytes && (ty.scalar() != Scalar::Pointer || ty.lanes().is_some()) {
        fail!(
            TypeMismatch,
            "an atomic access is of a pointer, or a number of 1, 2, 4, 8 … bytes, not `{ty}`"
        );
    }
    Ok(ty.bits().map_or_else(|| ty.fixed_size() as u32, |bits| bits / 8))
}
