//! Expansions of the floating-point intrinsics that need no library.

use super::{Expansion, IntrinsicCall};
use crate::error::Result;
use crate::translate::catalog::{Architecture, Intrinsic, ids};
use crate::translate::model::BinaryOp::{And, FAdd, FMul, FSub, Or, Sub, Xor};
use crate::translate::model::Predicate::{FOeq, FOge, FOgt, FOle, FOlt, FUle, FUno, Sge, Slt, Ult};
use crate::translate::model::{CastOp, FloatKind, TypeId, Value};
use crate::translate::rewrite::Builder;

pub(super) fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    Some(match intrinsic {
        ids::MAXIMUM | ids::MINIMUM => extreme,
        ids::MAXIMUMNUM | ids::MINIMUMNUM | ids::MAXNUM | ids::MINNUM => extreme_number,
        ids::IS_FPCLASS => is_class,
        ids::FPTOSI_SAT | ids::FPTOUI_SAT => saturating_conversion,
        ids::LROUND | ids::LLROUND | ids::LRINT | ids::LLRINT => rounding_conversion,
        ids::COPYSIGN => copy_sign,
        ids::CEIL | ids::TRUNC | ids::ROUND | ids::RINT | ids::NEARBYINT => rounding,
        // They are the same in the default rounding mode, which all but constrained code assumes.
        ids::ROUNDEVEN => |b, call| b.apply(ids::NEARBYINT, &call.take::<1>()?),
        ids::CANONICALIZE => canonicalize,
        ids::ARITHMETIC_FENCE => |b, call| Ok(b.launder(call.take::<1>()?[0])),
        ids::MODF => split_fraction,
        ids::SINCOS => sine_and_cosine,
        _ => return None,
    })
}

/// How a floating-point type lays out its bits.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    ty: TypeId,
    bits: u32,
    /// Of the significand, without its leading bit.
    pub fraction_bits: u32,
    /// The leading bit of the significand, which only `x86_fp80` stores.
    leading_bit: u128,
}

impl Format {
    /// `None` for `ppc_fp128`, a pair of numbers, and for what is not floating-point.
    pub fn of(b: &Builder, value: Value) -> Option<Self> {
        let ty = b.type_of(value);
        let kind = b.module.types.float_kind(b.module.types.scalar(ty))?;
        let fraction_bits = match kind {
            FloatKind::BFloat => 7,
            FloatKind::Half => 10,
            FloatKind::Float => 23,
            FloatKind::Double => 52,
            FloatKind::X86Fp80 => 63,
            FloatKind::Fp128 => 112,
            FloatKind::PpcFp128 => return None,
        };
        let leading_bit = u128::from(kind == FloatKind::X86Fp80) << fraction_bits;
        Some(Self { ty, bits: kind.bits(), fraction_bits, leading_bit })
    }

    fn required(b: &Builder, call: IntrinsicCall, value: Value) -> Result<Self> {
        Self::of(b, value).ok_or_else(|| call.refusal(b, "on `ppc_fp128`"))
    }

    pub fn sign(self) -> u128 {
        1 << (self.bits - 1)
    }

    pub fn exponent_shift(self) -> u32 {
        self.fraction_bits + u32::from(self.leading_bit != 0)
    }

    pub fn greatest_exponent(self) -> u128 {
        (self.sign() - 1) >> self.exponent_shift()
    }

    /// The bits of the least number with this biased exponent.
    fn with_exponent(self, exponent: u128) -> u128 {
        exponent.min(self.greatest_exponent()) << self.exponent_shift() | self.leading_bit
    }

    pub fn infinity(self) -> u128 {
        self.with_exponent(self.greatest_exponent())
    }

    /// Infinity if it is too large.
    fn power_of_two(self, power: i32) -> u128 {
        self.with_exponent((self.greatest_exponent() / 2).saturating_add_signed(power.into()))
    }

    fn constant(self, b: &mut Builder, bits: u128) -> Value {
        b.module.float_bits(self.ty, bits)
    }
}

fn to_bits(b: &mut Builder, value: Value) -> Value {
    let bits = b.bits(value);
    let ty = b.int_type_like(value, bits);
    b.reinterpret(value, ty)
}

impl Builder<'_, '_> {
    /// `fneg`, which unlike a subtraction changes nothing but the sign, even of a NaN.
    pub fn negate_float(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let Some(format) = Format::of(self, value) else {
            let minus_zero = self.module.float_bits(ty, (-0.0f64).to_bits().into());
            return self.binary(FSub, minus_zero, value);
        };
        let bits = to_bits(self, value);
        let flipped = self.binary_int(Xor, bits, format.sign() as i128);
        self.reinterpret(flipped, ty)
    }
}

/// A NaN wins, and -0 is less than +0.
fn extreme(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    Format::required(b, call, left)?;
    let (beats, wins_a_tie) =
        if call.name().starts_with("max") { (FOgt, Sge) } else { (FOlt, Slt) };
    let (ordinary, bits) = (b.pick(beats, left, right), to_bits(b, left));
    let (tie, has_winning_sign) = (b.cmp(FOeq, left, right), b.cmp_int(wins_a_tie, bits, 0));
    let left_wins = b.binary(And, tie, has_winning_sign);
    let ordered = b.select(left_wins, left, ordinary);
    let (unordered, nan) = (b.cmp(FUno, left, right), b.binary(FAdd, left, right));
    Ok(b.select(unordered, nan, ordered))
}

/// A number wins over a NaN.
fn extreme_number(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    let numbers = [(left, right), (right, left)].map(|(one, other)| {
        let is_nan = b.cmp(FUno, one, one);
        b.select(is_nan, other, one)
    });
    // These two may give either zero, so they need no look at the bits.
    if matches!(call.intrinsic, ids::MAXNUM | ids::MINNUM) && Format::of(b, left).is_none() {
        let beats = if call.intrinsic == ids::MAXNUM { FOgt } else { FOlt };
        return Ok(b.pick(beats, numbers[0], numbers[1]));
    }
    extreme(b, IntrinsicCall { arguments: &numbers, ..call })
}

fn is_class(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [value, classes] = call.take()?;
    let (format, classes) = (Format::required(b, call, value)?, call.immediate(b, classes)?);
    let (infinity, normal) = (format.infinity(), format.with_exponent(1));
    let quiet = infinity | 1 << (format.fraction_bits - 1);
    // Each class is a run of magnitudes, and has a bit for its negative and its positive members.
    let table = [
        (infinity + 1..quiet, 0, 0),
        (quiet..format.sign(), 1, 1),
        (infinity..infinity + 1, 2, 9),
        (normal..infinity, 3, 8),
        (1..normal, 4, 7),
        (0..1, 5, 6),
    ];
    let bits = to_bits(b, value);
    let magnitude = b.binary_int(And, bits, (format.sign() - 1) as i128);
    let mut result = b.module.int(call.result, 0);
    for (run, negative, positive) in table {
        let (tested, start) = match [negative, positive].map(|bit| classes >> bit & 1 == 1) {
            [false, false] => continue,
            [true, true] => (magnitude, run.start),
            [true, false] => (bits, run.start | format.sign()),
            [false, true] => (bits, run.start),
        };
        let distance = b.binary_int(Sub, tested, start as i128);
        let inside = b.cmp_int(Ult, distance, (run.end - run.start) as i128);
        result = b.binary(Or, result, inside);
    }
    Ok(result)
}

fn saturating_conversion(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [value] = call.take()?;
    let (format, signed) = (Format::required(b, call, value)?, call.intrinsic == ids::FPTOSI_SAT);
    let [least, greatest] = b.limits(call.result, signed);
    let end = format.power_of_two((b.type_bits(call.result) - u32::from(signed)) as i32);
    let mut result =
        b.cast(if signed { CastOp::FpToSi } else { CastOp::FpToUi }, value, call.result);
    let zero = b.module.int(call.result, 0);
    let exceptions: &[_] = if signed {
        &[(FOge, end, greatest), (FOle, end | format.sign(), least), (FUno, 0, zero)]
    } else {
        &[(FOge, end, greatest), (FUle, 0, zero)]
    };
    for &(predicate, bound, instead) in exceptions {
        let bound = format.constant(b, bound);
        let applies = b.cmp(predicate, value, bound);
        result = b.select(applies, instead, result);
    }
    Ok(result)
}

/// Out of range the result is unspecified but not poison, so it saturates.
fn rounding_conversion(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let rounding =
        if matches!(call.intrinsic, ids::LRINT | ids::LLRINT) { ids::RINT } else { ids::ROUND };
    let rounded = b.apply(rounding, &call.take::<1>()?)?;
    if Format::of(b, rounded).is_none() {
        // Out of range the result is any number, but never poison.
        let whole = b.cast(CastOp::FpToSi, rounded, call.result);
        return Ok(b.launder(whole));
    }
    saturating_conversion(
        b,
        IntrinsicCall { intrinsic: ids::FPTOSI_SAT, arguments: &[rounded], ..call },
    )
}

fn copy_sign(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [magnitude, sign] = call.take()?;
    let mask = Format::required(b, call, magnitude)?.sign() as i128;
    let [magnitude, sign] = [(magnitude, !mask), (sign, mask)].map(|(value, mask)| {
        let bits = to_bits(b, value);
        b.binary_int(And, bits, mask)
    });
    let joined = b.binary(Or, magnitude, sign);
    Ok(b.reinterpret(joined, call.result))
}

/// Every way to round, from `floor` and `fabs`, which the oldest release has.
fn rounding(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [value] = call.take()?;
    let format = Format::required(b, call, value)?;
    if call.intrinsic == ids::CEIL {
        let negated = b.negate_float(value);
        let floor = b.apply(ids::FLOOR, &[negated])?;
        return Ok(b.negate_float(floor));
    }
    let size = b.apply(ids::FABS, &[value])?;
    let [half, one, all_whole] = [-1, 0, format.fraction_bits as i32]
        .map(|power| format.constant(b, format.power_of_two(power)));
    let rounded = match call.intrinsic {
        ids::TRUNC => b.apply(ids::FLOOR, &[size])?,
        ids::ROUND => {
            let whole = b.apply(ids::FLOOR, &[size])?;
            let (fraction, next) = (b.binary(FSub, size, whole), b.binary(FAdd, whole, one));
            let goes_up = b.cmp(FOge, fraction, half);
            b.select(goes_up, next, whole)
        }
        _ => {
            // A sum that large has no room for a fraction, so the addition rounds.
            let sum = b.binary(FAdd, size, all_whole);
            let (whole, has_fraction) =
                (b.binary(FSub, sum, all_whole), b.cmp(FOlt, size, all_whole));
            b.select(has_fraction, whole, size)
        }
    };
    b.apply(ids::COPYSIGN, &[rounded, value])
}

fn canonicalize(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [value] = call.take()?;
    let format = Format::required(b, call, value)?;
    // The optimiser would fold a product with a plain 1.
    let one = format.constant(b, format.power_of_two(0));
    let one = b.launder(one);
    Ok(b.binary(FMul, value, one))
}

fn split_fraction(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [value] = call.take()?;
    let ty = b.type_of(value);
    let zero = b.module.null(ty);
    let whole = b.apply(ids::TRUNC, &[value])?;
    // An infinity has no fraction, but the difference of two is NaN.
    let (is_whole, difference) = (b.cmp(FOeq, value, whole), b.binary(FSub, value, whole));
    let fraction = b.select(is_whole, zero, difference);
    let fraction = b.apply(ids::COPYSIGN, &[fraction, value])?;
    Ok(b.record(call.result, &[fraction, whole]))
}

fn sine_and_cosine(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [angle] = call.take()?;
    // PowerPC's old back ends would join the two again, to a node that they cannot select.
    let is_joined = b.bits(angle) == 128 && b.target.triple.architecture == Architecture::PowerPc64;
    let same = if is_joined { b.launder(angle) } else { angle };
    let both = [b.apply(ids::SIN, &[angle])?, b.apply(ids::COS, &[same])?];
    Ok(b.record(call.result, &both))
}
