//! Arithmetic, comparisons and `select`.

use super::Builder;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::ir::coded_enum;
use crate::ir::constants::fold;
use crate::ir::types::Scalar;
use crate::{Type, Value, sys};

coded_enum! {
    /// How [`Builder::icmp`] compares. `U` is for unsigned and `S` for signed.
    /// [`Builder::icmp`] has an example.
    IntPredicate {
        /// Equal.
        Eq = 32,
        /// Not equal.
        Ne = 33,
        /// Greater.
        Ugt = 34,
        /// Greater or equal.
        Uge = 35,
        /// Less.
        Ult = 36,
        /// Less or equal.
        Ule = 37,
        /// Greater.
        Sgt = 38,
        /// Greater or equal.
        Sge = 39,
        /// Less.
        Slt = 40,
        /// Less or equal.
        Sle = 41,
    }
}

coded_enum! {
    /// How [`Builder::fcmp`] compares. With a NaN, the `O` (ordered) forms are false and the `U`
    /// (unordered) forms true. [`Builder::fcmp`] has an example.
    FloatPredicate {
        /// Never.
        False = 0,
        /// Equal: `==` in Rust and C.
        Oeq = 1,
        /// Greater.
        Ogt = 2,
        /// Greater or equal.
        Oge = 3,
        /// Less.
        Olt = 4,
        /// Less or equal.
        Ole = 5,
        /// Not equal.
        One = 6,
        /// Neither is a NaN.
        Ord = 7,
        /// Either is a NaN.
        Uno = 8,
        /// Equal.
        Ueq = 9,
        /// Greater.
        Ugt = 10,
        /// Greater or equal.
        Uge = 11,
        /// Less.
        Ult = 12,
        /// Less or equal.
        Ule = 13,
        /// Not equal: `!=` in Rust and C.
        Une = 14,
        /// Always.
        True = 15,
    }
}

macro_rules! binary_operations {
    ($($(#[$doc:meta])* $name:ident = $code:ident, $scalar:ident;)*) => {$(
        $(#[$doc])*
        // The cold call that folds would tip the optimiser against inlining.
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        #[track_caller]
        pub fn $name(&self, a: impl Into<Value<'m>>, b: impl Into<Value<'m>>) -> Result<Value<'m>> {
            self.binary(stringify!($name), sys::$code, Scalar::$scalar, a.into(), b.into())
        }
    )*};
}

/// Arithmetic and comparisons. Both operands have one type, which may be a vector. Integers wrap
/// unless [told otherwise](Value::no_signed_wrap).
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32(), module.f64()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?.named("x"); // i32
/// let y = f.param(1)?; // double
/// let (one, half) = (module.constant(1), module.constant(0.5));
/// assert_eq!(b.add(x, one)?.named("sum").to_string(), "%sum = add i32 %x, 1");
/// assert!(b.add(x, half).is_err());
///
/// for integer in [
///     b.sub(x, one)?, b.mul(x, x)?, b.udiv(x, one)?, b.sdiv(x, one)?, b.urem(x, one)?,
///     b.srem(x, one)?, b.shl(x, one)?, b.lshr(x, one)?, b.ashr(x, one)?, b.and(x, one)?,
///     b.or(x, one)?, b.xor(x, one)?, b.neg(x)?, b.not(x)?, b.freeze(x)?,
/// ] {
///     assert_eq!(integer.ty(), module.i32());
/// }
/// let float = b.fdiv(b.fsub(b.fmul(y, y)?, b.fadd(y, half)?)?, b.frem(b.fneg(y)?, half)?)?;
/// assert_eq!(float.ty(), module.f64());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    binary_operations! {
        /// Adds integers.
        #[doc(alias("build_int_add", "const_add"))]
        add = LC_BINARY_ADD, Int;
        /// Subtracts integers.
        #[doc(alias("build_int_sub", "const_sub"))]
        sub = LC_BINARY_SUB, Int;
        /// Multiplies integers.
        #[doc(alias("build_int_mul", "const_mul"))]
        mul = LC_BINARY_MUL, Int;
        /// Divides unsigned integers.
        #[doc(alias("build_int_unsigned_div", "const_unsigned_div"))]
        udiv = LC_BINARY_UDIV, Int;
        /// Divides signed integers, rounding towards zero.
        #[doc(alias("build_int_signed_div", "const_signed_div"))]
        sdiv = LC_BINARY_SDIV, Int;
        /// The remainder of unsigned integers.
        #[doc(alias("build_int_unsigned_rem", "const_unsigned_remainder"))]
        urem = LC_BINARY_UREM, Int;
        /// The remainder of signed integers, with the sign of `a`.
        #[doc(alias("build_int_signed_rem", "const_signed_remainder"))]
        srem = LC_BINARY_SREM, Int;
        /// Shifts left.
        #[doc(alias("build_left_shift", "const_shl"))]
        shl = LC_BINARY_SHL, Int;
        /// Shifts right, filling with zeros.
        #[doc(alias("build_right_shift", "const_rshr"))]
        lshr = LC_BINARY_LSHR, Int;
        /// Shifts right, filling with the sign.
        #[doc(alias("build_right_shift", "const_ashr"))]
        ashr = LC_BINARY_ASHR, Int;
        /// Bitwise and.
        #[doc(alias("build_and", "const_and"))]
        and = LC_BINARY_AND, Int;
        /// Bitwise or.
        #[doc(alias("build_or", "const_or"))]
        or = LC_BINARY_OR, Int;
        /// Bitwise exclusive or.
        #[doc(alias("build_xor", "const_xor"))]
        xor = LC_BINARY_XOR, Int;
        /// Adds floats.
        #[doc(alias("build_float_add", "const_add"))]
        fadd = LC_BINARY_FADD, Float;
        /// Subtracts floats.
        #[doc(alias("build_float_sub", "const_sub"))]
        fsub = LC_BINARY_FSUB, Float;
        /// Multiplies floats.
        #[doc(alias("build_float_mul", "const_mul"))]
        fmul = LC_BINARY_FMUL, Float;
        /// Divides floats.
        #[doc(alias("build_float_div", "const_div"))]
        fdiv = LC_BINARY_FDIV, Float;
        /// The remainder of floats, as C's `fmod`.
        #[doc(alias("build_float_rem", "const_remainder"))]
        frem = LC_BINARY_FREM, Float;
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    fn binary(
        &self,
        name: &str,
        code: u32,
        scalar: Scalar,
        a: Value<'m>,
        b: Value<'m>,
    ) -> Result<Value<'m>> {
        let fold = move || {
            check_operands(name, scalar, &[a, b])?;
            Ok(fold::binary(code, a, b))
        };
        if let Some(constant) = self.admit_or_fold(name, [a, b], fold)? {
            return Ok(constant);
        }
        check_operands(name, scalar, &[a, b])?;
        // SAFETY: the operands are admitted and have one type, which the operation takes.
        Ok(Value::new(
            unsafe { sys::lc_build_binary(self.cursor(), code, a.raw(), b.raw()) },
            a.ty(),
        ))
    }

    /// Negates an integer.
    #[doc(alias("build_int_neg", "const_neg"))]
    #[track_caller]
    pub fn neg(&self, value: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let value = value.into();
        check_operands("neg", Scalar::Int, &[value])?;
        self.sub(value.ty().zero()?, value)
    }

    /// Flips every bit of an integer.
    #[doc(alias("build_not", "const_not"))]
    #[track_caller]
    pub fn not(&self, value: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let value = value.into();
        check_operands("not", Scalar::Int, &[value])?;
        self.xor(value, value.ty().const_int(-1)?)
    }

    /// Flips the sign of a float.
    #[doc(alias("build_float_neg", "const_neg"))]
    #[track_caller]
    pub fn fneg(&self, value: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let value = value.into();
        let fold = move || {
            check_operands("fneg", Scalar::Float, &[value])?;
            Ok(fold::fneg(value))
        };
        if let Some(constant) = self.admit_or_fold("fneg", [value], fold)? {
            return Ok(constant);
        }
        check_operands("fneg", Scalar::Float, &[value])?;
        // SAFETY: the operand is an admitted float.
        Ok(Value::new(unsafe { sys::lc_build_fneg(self.cursor(), value.raw()) }, value.ty()))
    }

    /// Compares integers or pointers, giving an `i1` for each lane.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let x = f.param(0)?.named("x"); // i32
    /// let negative = b.icmp(IntPredicate::Slt, x, module.constant(0))?.named("negative");
    /// assert_eq!(negative.to_string(), "%negative = icmp slt i32 %x, 0");
    /// assert_eq!(b.is_null(x)?.as_instruction().unwrap().int_predicate(), Some(IntPredicate::Eq));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias("build_int_compare", "const_int_compare"))]
    #[inline]
    #[track_caller]
    pub fn icmp(
        &self,
        predicate: IntPredicate,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (a, b) = (a.into(), b.into());
        let scalar = if a.ty().scalar() == Scalar::Pointer { Scalar::Pointer } else { Scalar::Int };
        self.compare("icmp", predicate.code(), scalar, a, b)
    }

    /// Compares floats, giving an `i1` for each lane.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.f64()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let x = f.param(0)?; // double
    /// let is_nan = Instruction::try_from(b.fcmp(FloatPredicate::Uno, x, x)?)?;
    /// assert_eq!(is_nan.float_predicate(), Some(FloatPredicate::Uno));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias("build_float_compare", "const_compare"))]
    #[inline]
    #[track_caller]
    pub fn fcmp(
        &self,
        predicate: FloatPredicate,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        self.compare("fcmp", predicate.code(), Scalar::Float, a.into(), b.into())
    }

    /// Whether a pointer is null, or an integer zero.
    #[doc(alias = "build_is_null")]
    #[track_caller]
    pub fn is_null(&self, value: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let value = value.into();
        self.icmp(IntPredicate::Eq, value, value.ty().zero()?)
    }

    #[track_caller]
    fn compare(
        &self,
        name: &str,
        predicate: u32,
        scalar: Scalar,
        a: Value<'m>,
        b: Value<'m>,
    ) -> Result<Value<'m>> {
        let fold = move || {
            check_operands(name, scalar, &[a, b])?;
            Ok(fold::compare(predicate, a, b))
        };
        if let Some(constant) = self.admit_or_fold(name, [a, b], fold)? {
            return Ok(constant);
        }
        check_operands(name, scalar, &[a, b])?;
        let b = self.convert(b, a.ty());
        // SAFETY: the operands are admitted and have one type, which the predicate takes.
        let raw = unsafe { sys::lc_build_compare(self.cursor(), predicate, a.raw(), b.raw()) };
        Ok(Value::new(raw, self.module.i1().with_lanes(a.ty().lanes())))
    }

    /// `a` where the condition holds and `b` elsewhere. The condition is an `i1`, or for vectors
    /// one for each lane. A declared pointee stays only if both have it.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32(), module.i32()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let x = f.param(0)?.named("x"); // i32
    /// let y = f.param(1)?.named("y"); // i32
    /// let less = b.icmp(IntPredicate::Slt, x, y)?.named("less");
    /// let least = b.select(less, x, y)?.named("least");
    /// assert_eq!(least.to_string(), "%least = select i1 %less, i32 %x, i32 %y");
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias("build_select", "const_select"))]
    #[track_caller]
    pub fn select(
        &self,
        condition: impl Into<Value<'m>>,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (condition, a, b) = (condition.into(), a.into(), b.into());
        let fold = move || Ok(fold::select(chosen_type(condition, a, b)?, [condition, a, b]));
        if let Some(constant) = self.admit_or_fold("select", [condition, a, b], fold)? {
            return Ok(constant);
        }
        let ty = chosen_type(condition, a, b)?;
        let (a, b) = (self.convert(a, ty), self.convert(b, ty));
        // SAFETY: the operands are admitted, and their types fit.
        Ok(Value::new(
            unsafe { sys::lc_build_select(self.cursor(), condition.raw(), a.raw(), b.raw()) },
            ty,
        ))
    }

    /// The value, or if it is undefined or poison some fixed value.
    #[track_caller]
    pub fn freeze(&self, value: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let value = value.into();
        let fold = move || {
            self.module.check_parts("the operand of `freeze`", &[value.ty()])?;
            Ok(fold::freeze(value))
        };
        if let Some(constant) = self.admit_or_fold("freeze", [value], fold)? {
            return Ok(constant);
        }
        self.module.check_parts("the operand of `freeze`", &[value.ty()])?;
        // SAFETY: the operand is admitted and has a value.
        Ok(Value::new(unsafe { sys::lc_build_freeze(self.cursor(), value.raw()) }, value.ty()))
    }
}

/// Checks the operands of a `select`, and gives its type.
#[inline(always)]
#[track_caller]
fn chosen_type<'m>(condition: Value<'m>, a: Value<'m>, b: Value<'m>) -> Result<Type<'m>> {
    if a.ty() != b.ty() || !a.ty().is_value_type() {
        fail!(
            TypeMismatch,
            "`select` chooses between values of one type, not `{}` and `{}`",
            a.ty(),
            b.ty()
        );
    }
    let lanes = condition.ty().lanes().and(a.ty().lanes());
    condition.check_type(a.module().i1().with_lanes(lanes), "the condition of `select`")?;
    Ok(if a.ty().is_identical(b.ty()) { a.ty() } else { a.ty().shape() })
}

/// Checks that one or more operands have one type, made of `scalar`.
#[inline]
#[track_caller]
pub(super) fn check_operands(name: &str, scalar: Scalar, operands: &[Value<'_>]) -> Result<()> {
    let ty = operands[0].ty();
    if ty.scalar() == scalar && operands[1..].iter().all(|operand| operand.ty() == ty) {
        return Ok(());
    }
    Err(mismatched_operands(name, scalar, operands))
}

#[cold]
#[track_caller]
fn mismatched_operands(name: &str, scalar: Scalar, operands: &[Value<'_>]) -> Error {
    let sort = match scalar {
        Scalar::Float => "floating-point",
        Scalar::Pointer => "pointer",
        _ => "integer",
    };
    let wanted = match operands {
        [_] => format!("a value of {sort} type"),
        _ => format!("operands of one {sort} type"),
    };
    let given = Type::list(operands.iter().map(|operand| operand.ty()));
    let message = format!("`{name}` needs {wanted}, not `{given}`");
    let error = Error::new(ErrorKind::TypeMismatch, message).of_construct(name);
    match *operands {
        [first, second] if first.ty().scalar() == scalar => {
            error.expected(first.ty()).found(second.ty())
        }
        [first, ..] => error.found(first.ty()),
        [] => error,
    }
}
