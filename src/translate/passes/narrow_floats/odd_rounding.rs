//! Rounding to the odd one of the two nearest `float`s, with no instruction that has a rounding mode.

use crate::translate::model::BinaryOp::{Add, And, FAdd, FMul, FSub, LShr, Or, Shl, Sub, Xor};
use crate::translate::model::{CastOp, Op, Predicate, TypeId, Value};
use crate::translate::rewrite::Builder;

/// From a wider float.
pub(super) fn float(b: &mut Builder, exact: Value) -> Value {
    let nearest = b.emit(Op::Cast(CastOp::FpTrunc), TypeId::FLOAT, &[exact]);
    let wide = b.type_of(exact);
    let back = b.emit(Op::Cast(CastOp::FpExt), wide, &[nearest]);
    let (is_inexact, is_above) =
        (b.cmp(Predicate::FOne, back, exact), b.cmp(Predicate::FOgt, back, exact));
    make_odd(b, nearest, is_inexact, is_above)
}

/// `a * b + c` of `float`s that have few digits, so that a `double` holds their product.
pub(super) fn fused(b: &mut Builder, operands: &[Value]) -> Value {
    let [x, y, addend] =
        [0, 1, 2].map(|index| b.emit(Op::Cast(CastOp::FpExt), TypeId::DOUBLE, &[operands[index]]));
    let product = b.binary(FMul, x, y);
    let sum = b.binary(FAdd, product, addend);
    // Knuth's two-sum: what each operand lost in the sum. Together that is its error, exactly.
    let of_addend = b.binary(FSub, sum, product);
    let of_product = b.binary(FSub, sum, of_addend);
    let (lost, excess) = (b.binary(FSub, addend, of_addend), b.binary(FSub, of_product, product));
    let (is_inexact, is_above) =
        (b.cmp(Predicate::FOne, excess, lost), b.cmp(Predicate::FOgt, excess, lost));
    let odd = make_odd(b, sum, is_inexact, is_above);
    float(b, odd)
}

/// From an integer, to at least 19 digits, which is enough for a narrow float.
pub(super) fn integer(b: &mut Builder, op: CastOp, value: Value) -> Value {
    const STEP: u32 = 32;
    const INFINITE: u32 = f32::MAX_EXP as u32 + 1;
    let bits = b.bits(value);
    let magnitude = match op {
        CastOp::SiToFp => {
            let (zero, is_negative) = (b.int_like(value, 0), b.cmp_int(Predicate::Slt, value, 0));
            let negated = b.binary(Sub, zero, value);
            b.select(is_negative, negated, value)
        }
        _ => value,
    };
    // Far below the first digit, it only matters whether any is set. A `double` holds the rest.
    let mut kept = value;
    for first in (f64::MANTISSA_DIGITS - 1..bits.min(INFINITE)).step_by(STEP as usize) {
        let sticky = i128::from(first + STEP + 2 - f64::MANTISSA_DIGITS);
        let high = b.binary_int(LShr, value, sticky);
        let floor = b.binary_int(Shl, high, sticky);
        let is_inexact = b.cmp(Predicate::Ne, floor, value);
        let digit = b.resize(is_inexact, b.type_of(value), false);
        let digit = b.binary_int(Shl, digit, sticky);
        let (odd, top) = (b.binary(Or, floor, digit), b.binary_int(LShr, magnitude, first.into()));
        let is_long = b.cmp_int(Predicate::Ne, top, 0);
        kept = b.select(is_long, odd, kept);
    }
    let exact = b.emit(Op::Cast(op), TypeId::DOUBLE, &[kept]);
    float(b, exact)
}

/// `nearest` is inexact or not, and above the exact value or below.
fn make_odd(b: &mut Builder, nearest: Value, is_inexact: Value, is_above: Value) -> Value {
    let (ty, integer) = (b.type_of(nearest), b.int_type_like(nearest, b.bits(nearest)));
    let bits = b.reinterpret(nearest, integer);
    let is_negative = b.cmp_int(Predicate::Slt, bits, 0);
    let is_further_from_zero = b.binary(Xor, is_above, is_negative);
    let steps_back = b.binary(And, is_inexact, is_further_from_zero);
    let (step, last) = (b.resize(steps_back, integer, true), b.resize(is_inexact, integer, false));
    let towards_zero = b.binary(Add, bits, step);
    let odd = b.binary(Or, towards_zero, last);
    b.reinterpret(odd, ty)
}
