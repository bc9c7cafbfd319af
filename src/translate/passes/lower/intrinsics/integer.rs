//! Expansions of the integer intrinsics, for any width.

use super::{Expansion, IntrinsicCall};
use crate::error::Result;
use crate::translate::catalog::{Architecture, Intrinsic, ids};
use crate::translate::model::BinaryOp::{
    AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor,
};
use crate::translate::model::Predicate::{Eq, Ne, Sgt, Slt, Ugt, Ult};
use crate::translate::model::{CastOp, TypeId, Value};
use crate::translate::rewrite::Builder;

pub(super) fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    Some(match intrinsic {
        ids::SMAX | ids::SMIN | ids::UMAX | ids::UMIN => extreme,
        ids::ABS => absolute,
        ids::SCMP | ids::UCMP => three_way,
        ids::FSHL | ids::FSHR => funnel_shift,
        ids::UADD_SAT | ids::USUB_SAT => unsigned_saturating,
        ids::SADD_SAT | ids::SSUB_SAT => signed_saturating,
        ids::SSHL_SAT | ids::USHL_SAT => saturating_shift,
        ids::SMUL_FIX | ids::UMUL_FIX | ids::SMUL_FIX_SAT | ids::UMUL_FIX_SAT => {
            fixed_point_product
        }
        ids::SDIV_FIX | ids::UDIV_FIX | ids::SDIV_FIX_SAT | ids::UDIV_FIX_SAT => {
            fixed_point_quotient
        }
        ids::MASKED_SDIV | ids::MASKED_SREM | ids::MASKED_UDIV | ids::MASKED_UREM => {
            masked_division
        }
        ids::PDEP | ids::PEXT => move_masked_bits,
        ids::BITREVERSE => reverse_bits,
        ids::CLMUL => carryless_product,
        ids::IS_CONSTANT => |b, _| Ok(b.module.int(TypeId::I1, 0)),
        ids::ALLOW_RUNTIME_CHECK | ids::ALLOW_UBSAN_CHECK => |b, _| Ok(b.module.int(TypeId::I1, 1)),
        // Only the promise to see the whole program would make it a real test.
        ids::PUBLIC_TYPE_TEST => |b, _| Ok(b.module.int(TypeId::I1, 1)),
        _ if intrinsic.name().ends_with(".with.overflow") => with_overflow,
        _ => return None,
    })
}

fn is_signed(call: IntrinsicCall) -> bool {
    call.name().starts_with('s')
}

fn extreme(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    let (greater, less) = if is_signed(call) { (Sgt, Slt) } else { (Ugt, Ult) };
    Ok(b.pick(if call.name().ends_with("max") { greater } else { less }, left, right))
}

fn absolute(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [value] = call.take()?;
    let zero = b.int_like(value, 0);
    let (negative, negated) = (b.cmp(Slt, value, zero), b.binary(Sub, zero, value));
    Ok(b.select(negative, negated, value))
}

fn three_way(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    let predicates = if is_signed(call) { [Sgt, Slt] } else { [Ugt, Ult] };
    let [greater, less] = predicates.map(|predicate| {
        let holds = b.cmp(predicate, left, right);
        b.cast(CastOp::ZExt, holds, call.result)
    });
    Ok(b.binary(Sub, greater, less))
}

fn funnel_shift(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [high, low, amount] = call.take()?;
    let (bits, leftwards) = (b.bits(high), call.intrinsic == ids::FSHL);
    let unshifted = if leftwards { high } else { low };
    if bits == 1 {
        return Ok(unshifted);
    }
    let top = i128::from(bits - 1);
    let (amount, rest) = if bits.is_power_of_two() {
        let amount = b.binary_int(And, amount, top);
        (amount, b.binary_int(Xor, amount, top))
    } else {
        let (amount, top) = (b.binary_int(URem, amount, bits.into()), b.int_like(high, top));
        (amount, b.binary(Sub, top, amount))
    };
    // The other half moves in two steps, since a shift by the whole width is poison.
    let (near, far, other) = if leftwards { (Shl, LShr, low) } else { (LShr, Shl, high) };
    let (kept, other) = (b.binary(near, unshifted, amount), b.binary_int(far, other, 1));
    let entering = b.binary(far, other, rest);
    Ok(b.binary(Or, kept, entering))
}

fn unsigned_saturating(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    let [least, greatest] = b.limits(call.result, false);
    Ok(if call.intrinsic == ids::UADD_SAT {
        let sum = b.binary(Add, left, right);
        let wrapped = b.cmp(Ult, sum, left);
        b.select(wrapped, greatest, sum)
    } else {
        let (difference, wrapped) = (b.binary(Sub, left, right), b.cmp(Ult, left, right));
        b.select(wrapped, least, difference)
    })
}

/// The limit on the side of `value`.
fn limit_towards(b: &mut Builder, value: Value, signed: bool) -> Value {
    let ty = b.type_of(value);
    let [least, greatest] = b.limits(ty, signed);
    if !signed {
        return greatest;
    }
    let negative = b.cmp_int(Slt, value, 0);
    b.select(negative, least, greatest)
}

fn signed_saturating(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    let (op, lowers) = if call.intrinsic == ids::SADD_SAT { (Add, Slt) } else { (Sub, Sgt) };
    let result = b.binary(op, left, right);
    let (fell, should_fall) = (b.cmp(Slt, result, left), b.cmp_int(lowers, right, 0));
    let (wrapped, limit) = (b.binary(Xor, fell, should_fall), limit_towards(b, left, true));
    Ok(b.select(wrapped, limit, result))
}

fn saturating_shift(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [value, amount] = call.take()?;
    let shifted = b.binary(Shl, value, amount);
    let back = b.binary(if is_signed(call) { AShr } else { LShr }, shifted, amount);
    let (exact, limit) = (b.cmp(Eq, back, value), limit_towards(b, value, is_signed(call)));
    Ok(b.select(exact, shifted, limit))
}

fn fixed_point_product(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right, scale] = call.take()?;
    let (signed, bits) = (is_signed(call), b.bits(left));
    let wide = b.int_type_like(left, 2 * bits);
    let [left, right] = [left, right].map(|factor| b.resize(factor, wide, signed));
    let (product, scale) = (b.binary(Mul, left, right), call.immediate(b, scale)?);
    let scaled = b.binary_int(if signed { AShr } else { LShr }, product, scale.into());
    Ok(fixed_point_result(b, call, scaled))
}

/// Rounds down, as LLVM's code generators do.
fn fixed_point_quotient(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right, scale] = call.take()?;
    let (signed, bits) = (is_signed(call), b.bits(left));
    let wide = b.int_type_like(left, 2 * bits);
    let [left, right] = [left, right].map(|operand| b.resize(operand, wide, signed));
    let scale = call.immediate(b, scale)?;
    let (left, op) = (b.binary_int(Shl, left, scale.into()), if signed { SDiv } else { UDiv });
    let mut quotient =
        if b.is_too_wide(wide) { b.divide(op, [left, right])? } else { b.binary(op, left, right) };
    if signed {
        let (back, signs) = (b.binary(Mul, quotient, right), b.binary(Xor, left, right));
        let (inexact, negative) = (b.cmp(Ne, back, left), b.cmp_int(Slt, signs, 0));
        let rounded_up = b.binary(And, inexact, negative);
        let excess = b.resize(rounded_up, wide, false);
        quotient = b.binary(Sub, quotient, excess);
    }
    Ok(fixed_point_result(b, call, quotient))
}

/// Narrows a result that has twice the width, and saturates it if the intrinsic does.
fn fixed_point_result(b: &mut Builder, call: IntrinsicCall, mut exact: Value) -> Value {
    let (signed, wide) = (is_signed(call), b.type_of(exact));
    if call.name().ends_with(".sat") {
        let predicates = if signed { [Sgt, Slt] } else { [Ugt, Ult] };
        for (within, limit) in predicates.into_iter().zip(b.limits(call.result, signed)) {
            let limit = b.resize(limit, wide, signed);
            exact = b.pick(within, exact, limit);
        }
    }
    b.resize(exact, call.result, signed)
}

/// An inactive lane divides by 1, which cannot trap.
fn masked_division(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right, mask] = call.take()?;
    let op = match call.intrinsic {
        ids::MASKED_SDIV => SDiv,
        ids::MASKED_SREM => SRem,
        ids::MASKED_UDIV => UDiv,
        _ => URem,
    };
    let one = b.int_like(right, 1);
    let right = b.select(mask, right, one);
    Ok(b.binary(op, left, right))
}

/// `pdep` spreads the low bits over the places that the mask has set, and `pext` gathers them.
fn move_masked_bits(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [value, mask] = call.take()?;
    let mut result = b.int_like(value, 0);
    let mut count = result;
    for position in 0..i128::from(b.bits(value)) {
        let (place, is_set) = (b.int_like(value, position), bit_at(b, mask, position));
        let [from, to] = if call.intrinsic == ids::PDEP { [count, place] } else { [place, count] };
        let bit = b.binary(LShr, value, from);
        let bit = b.binary(And, bit, is_set);
        let moved = b.binary(Shl, bit, to);
        (result, count) = (b.binary(Or, result, moved), b.binary(Add, count, is_set));
    }
    Ok(result)
}

fn reverse_bits(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [value] = call.take()?;
    let (bits, zero) = (i128::from(b.bits(value)), b.int_like(value, 0));
    // That back end would find the whole pattern, and make the intrinsic of it again.
    let is_found = b.target.triple.architecture == Architecture::PowerPc64;
    let copy = if is_found { b.launder(value) } else { value };
    Ok((0..bits).fold(zero, |reversed, position| {
        let bit = bit_at(b, if position == 0 { copy } else { value }, position);
        let moved = b.binary_int(Shl, bit, bits - 1 - position);
        b.binary(Or, reversed, moved)
    }))
}

fn carryless_product(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    let (bits, zero) = (i128::from(b.bits(left)), b.int_like(left, 0));
    Ok((0..bits).fold(zero, |product, position| {
        let (bit, shifted) = (bit_at(b, right, position), b.binary_int(Shl, left, position));
        let mask = b.binary(Sub, zero, bit);
        let term = b.binary(And, shifted, mask);
        b.binary(Xor, product, term)
    }))
}

fn bit_at(b: &mut Builder, value: Value, position: i128) -> Value {
    let shifted = b.binary_int(LShr, value, position);
    b.binary_int(And, shifted, 1)
}

/// Vectors go lane by lane.
fn with_overflow(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    let ty = b.type_of(left);
    if b.lanes(ty).is_some() {
        return b.lane_by_lane(call.result, call.arguments, |b, result, arguments| {
            b.intrinsic(call.intrinsic, result, arguments)
        });
    }
    if b.module.types.lanes(ty).is_some() {
        return Err(call.refusal(b, "on a scalable vector"));
    }
    let operation = call.name().trim_end_matches(".with.overflow");
    let op = match &operation[1..] {
        "add" => Add,
        "sub" => Sub,
        _ => Mul,
    };
    let result = b.binary(op, left, right);
    let overflow = match operation {
        "uadd" => b.cmp(Ult, result, left),
        "usub" => b.cmp(Ult, left, right),
        "sadd" | "ssub" => {
            let should_fall = b.cmp_int(if op == Add { Slt } else { Sgt }, right, 0);
            let fell = b.cmp(Slt, result, left);
            b.binary(Xor, fell, should_fall)
        }
        "umul" => {
            let (one, all) = (b.int_like(left, 1), b.int_like(left, -1));
            let divisor = b.pick(Ugt, left, one);
            let limit = b.binary(UDiv, all, divisor);
            b.cmp(Ugt, right, limit)
        }
        _ => signed_product_overflows(b, call)?,
    };
    Ok(b.record(call.result, &[result, overflow]))
}

fn signed_product_overflows(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    let [left_size, right_size] = [
        absolute(b, IntrinsicCall { arguments: &[left], ..call })?,
        absolute(b, IntrinsicCall { arguments: &[right], ..call })?,
    ];
    let unsigned = b.intrinsic(ids::UMUL_WITH_OVERFLOW, call.result, &[left_size, right_size])?;
    let [size, wrapped] = [0, 1].map(|field| b.extract_value(unsigned, &[field]));
    // Read as unsigned, the least integer is the greatest size of a negative product.
    let signs = b.binary(Xor, left, right);
    let limit = limit_towards(b, signs, true);
    let too_large = b.cmp(Ugt, size, limit);
    Ok(b.binary(Or, wrapped, too_large))
}
