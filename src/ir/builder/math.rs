//! Intrinsics that compute, by meaning.

use super::Builder;
use super::arithmetic::check_operands;
use crate::Value;
use crate::error::{Result, fail};
use crate::ir::types::Scalar;

/// How [`Builder::reduce`] combines the lanes of a vector. [`Builder::reduce`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reduction {
    /// The sum of integers.
    Add,
    /// The product of integers.
    Mul,
    /// Bitwise and; of a mask, whether all lanes are active.
    And,
    /// Bitwise or; of a mask, whether any lane is active.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// The largest, as signed.
    SMax,
    /// The smallest, as signed.
    SMin,
    /// The largest, as unsigned.
    UMax,
    /// The smallest, as unsigned.
    UMin,
    /// The sum of floats, from the first lane to the last.
    FAdd,
    /// The product of floats, from the first lane to the last.
    FMul,
    /// The largest float that is not a NaN.
    FMax,
    /// The smallest float that is not a NaN.
    FMin,
}

/// Each takes operands of one type and gives that type.
macro_rules! lane_wise {
    ($($(#[$doc:meta])* $name:ident($($arg:ident),+) = $intrinsic:literal, $scalar:ident $(, $flag:literal)?;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name(&self, $($arg: impl Into<Value<'m>>),+) -> Result<Value<'m>> {
            let operands = [$($arg.into()),+];
            check_operands(stringify!($name), Scalar::$scalar, &operands)?;
            let args = [&operands[..], &[$(self.module.constant($flag))?]].concat();
            self.intrinsic($intrinsic, operands[0].ty(), &args)
        }
    )*};
}

macro_rules! with_overflow {
    ($($(#[$doc:meta])* $name:ident = $intrinsic:literal;)*) => {$(
        $(#[$doc])*
        /// Gives the wrapped result, and an `i1` that says whether it wrapped.
        #[track_caller]
        pub fn $name(&self, a: impl Into<Value<'m>>, b: impl Into<Value<'m>>) -> Result<(Value<'m>, Value<'m>)> {
            self.with_overflow(stringify!($name), $intrinsic, [a.into(), b.into()])
        }
    )*};
}

/// Intrinsics that compute. They take scalars and vectors alike.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32(), module.f64()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?.named("x"); // i32
/// let y = f.param(1)?; // double
/// assert!(b.count_ones(x)?.to_string().ends_with("call i32 @llvm.ctpop.i32(i32 %x)"));
/// for integer in [
///     b.smin(x, x)?, b.smax(x, x)?, b.umin(x, x)?, b.umax(x, x)?, b.abs(x)?,
///     b.sadd_saturating(x, x)?, b.uadd_saturating(x, x)?, b.ssub_saturating(x, x)?,
///     b.usub_saturating(x, x)?, b.leading_zeros(x)?, b.trailing_zeros(x)?, b.reverse_bits(x)?,
///     b.swap_bytes(x)?, b.funnel_shl(x, x, x)?, b.funnel_shr(x, x, x)?,
/// ] {
///     assert_eq!(integer.ty(), module.i32());
/// }
/// for float in [
///     b.fmin(y, y)?, b.fmax(y, y)?, b.fabs(y)?, b.copysign(y, y)?, b.sqrt(y)?, b.fma(y, y, y)?,
///     b.floor(y)?, b.ceil(y)?, b.round_to_zero(y)?, b.round(y)?, b.round_to_even(y)?,
/// ] {
///     assert_eq!(float.ty(), module.f64());
/// }
/// for (result, wrapped) in [
///     b.sadd_overflow(x, x)?, b.ssub_overflow(x, x)?, b.smul_overflow(x, x)?,
///     b.uadd_overflow(x, x)?, b.usub_overflow(x, x)?, b.umul_overflow(x, x)?,
/// ] {
///     assert_eq!((result.ty(), wrapped.ty()), (module.i32(), module.i1()));
/// }
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    lane_wise! {
        /// The smaller of signed integers.
        smin(a, b) = "llvm.smin", Int;
        /// The larger of signed integers.
        smax(a, b) = "llvm.smax", Int;
        /// The smaller of unsigned integers.
        umin(a, b) = "llvm.umin", Int;
        /// The larger of unsigned integers.
        umax(a, b) = "llvm.umax", Int;
        /// The magnitude of a signed integer. The most negative one stays as it is.
        abs(value) = "llvm.abs", Int, false;
        /// Adds signed integers, stopping at the ends of their range.
        sadd_saturating(a, b) = "llvm.sadd.sat", Int;
        /// Adds unsigned integers, stopping at the end of their range.
        uadd_saturating(a, b) = "llvm.uadd.sat", Int;
        /// Subtracts signed integers, stopping at the ends of their range.
        ssub_saturating(a, b) = "llvm.ssub.sat", Int;
        /// Subtracts unsigned integers, stopping at zero.
        usub_saturating(a, b) = "llvm.usub.sat", Int;
        /// The number of bits that are set.
        count_ones(value) = "llvm.ctpop", Int;
        /// The number of zeros above the highest bit that is set; for zero, the width.
        leading_zeros(value) = "llvm.ctlz", Int, false;
        /// The number of zeros below the lowest bit that is set; for zero, the width.
        trailing_zeros(value) = "llvm.cttz", Int, false;
        /// The bits in the opposite order.
        reverse_bits(value) = "llvm.bitreverse", Int;
        /// The high half of `high` and `low` joined and shifted left; with equal halves, a rotation.
        funnel_shl(high, low, amount) = "llvm.fshl", Int;
        /// The low half of `high` and `low` joined and shifted right; with equal halves, a rotation.
        funnel_shr(high, low, amount) = "llvm.fshr", Int;
        /// The smaller of floats; if one is a NaN, the other.
        fmin(a, b) = "llvm.minnum", Float;
        /// The larger of floats; if one is a NaN, the other.
        fmax(a, b) = "llvm.maxnum", Float;
        /// The magnitude of a float.
        fabs(value) = "llvm.fabs", Float;
        /// The magnitude of one float with the sign of another.
        copysign(magnitude, sign) = "llvm.copysign", Float;
        /// The square root.
        sqrt(value) = "llvm.sqrt", Float;
        /// `a * b + c`, rounded once.
        fma(a, b, c) = "llvm.fma", Float;
        /// Rounds down.
        floor(value) = "llvm.floor", Float;
        /// Rounds up.
        ceil(value) = "llvm.ceil", Float;
        /// Rounds towards zero.
        round_to_zero(value) = "llvm.trunc", Float;
        /// Rounds to the nearest integer, and halves away from zero.
        round(value) = "llvm.round", Float;
        /// Rounds to the nearest integer, and halves to the even one.
        round_to_even(value) = "llvm.roundeven", Float;
    }

    with_overflow! {
        /// Adds signed integers.
        sadd_overflow = "llvm.sadd.with.overflow";
        /// Adds unsigned integers.
        uadd_overflow = "llvm.uadd.with.overflow";
        /// Subtracts signed integers.
        ssub_overflow = "llvm.ssub.with.overflow";
        /// Subtracts unsigned integers.
        usub_overflow = "llvm.usub.with.overflow";
        /// Multiplies signed integers.
        smul_overflow = "llvm.smul.with.overflow";
        /// Multiplies unsigned integers.
        umul_overflow = "llvm.umul.with.overflow";
    }

    #[track_caller]
    fn with_overflow(
        &self,
        name: &str,
        intrinsic: &str,
        operands: [Value<'m>; 2],
    ) -> Result<(Value<'m>, Value<'m>)> {
        self.admit_unless_folded(&operands)?;
        check_operands(name, Scalar::Int, &operands)?;
        let ty = operands[0].ty();
        let pair = self.module.struct_type(&[ty, self.module.i1().with_lanes(ty.lanes())])?;
        let pair = self.intrinsic(intrinsic, pair, &operands)?;
        Ok((self.extract_value(pair, 0)?, self.extract_value(pair, 1)?))
    }

    /// The bytes of an integer in the opposite order.
    #[track_caller]
    pub fn swap_bytes(&self, value: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let value = value.into();
        check_operands("swap_bytes", Scalar::Int, &[value])?;
        if value.ty().lane().bits().is_none_or(|bits| bits % 16 != 0) {
            fail!(
                TypeMismatch,
                "`swap_bytes` needs an even number of bytes, unlike `{}`",
                value.ty()
            );
        }
        self.intrinsic("llvm.bswap", value.ty(), &[value])
    }

    /// Combines the lanes of a vector into one value.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.f32()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let x = f.param(0)?; // float
    /// let sum = b.reduce(Reduction::FAdd, b.splat(module.f32().vector(8)?, x)?)?;
    /// assert_eq!(sum.ty(), module.f32());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn reduce(&self, how: Reduction, vector: impl Into<Value<'m>>) -> Result<Value<'m>> {
        let vector = vector.into();
        let (lane, name) = (vector.ty().lane(), format!("{how:?}").to_lowercase());
        check_operands(
            "reduce",
            if name.starts_with('f') { Scalar::Float } else { Scalar::Int },
            &[vector],
        )?;
        let args = match how {
            Reduction::FAdd => vec![lane.const_float(-0.0)?, vector],
            Reduction::FMul => vec![lane.const_float(1.0)?, vector],
            _ => vec![vector],
        };
        self.intrinsic(&format!("llvm.vector.reduce.{name}"), lane, &args)
    }
}
