//! Intrinsics for AMD's GPUs: their own in the releases that lack them, and the maths that old back
//! ends compute with one approximating instruction.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2};

use super::{Expansion, IntrinsicCall};
use crate::error::Result;
use crate::translate::catalog::patterns::is_among;
use crate::translate::catalog::{Intrinsic, Releases, ids, releases};
use crate::translate::model::BinaryOp::{AShr, Add, FAdd, FMul, FSub, LShr, Mul, Or, Shl};
use crate::translate::model::Predicate::{FOeq, FOgt, FOle, FOlt, Sgt, Slt};
use crate::translate::model::{CastOp, Flags, Predicate, TypeId, Value};
use crate::translate::rewrite::Builder;

pub(super) fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    Some(match intrinsic {
        ids::LDEXP | ids::FREXP => exponent_maths,
        ids::SQRT | ids::EXP | ids::EXP2 | ids::LOG | ids::LOG2 | ids::LOG10 => accurate_maths,
        ids::AMDGCN_SUDOT4 | ids::AMDGCN_SUDOT8 => dot_product,
        ids::AMDGCN_S_SENDMSG_RTN => message_with_answer,
        _ if is_among(BETWEEN_LANES, intrinsic.name()) => word_by_word,
        _ => return None,
    })
}

/// The releases that compute a function to its last digit or two, and on subnormals.
pub(super) fn accurate_in(intrinsic: Intrinsic, ty: TypeId) -> Option<Releases> {
    match (intrinsic, ty) {
        (ids::SQRT, TypeId::FLOAT) => Some(releases!(18)),
        (ids::SQRT, TypeId::DOUBLE) => Some(releases!(17)),
        (ids::EXP | ids::EXP2 | ids::LOG | ids::LOG2 | ids::LOG10, TypeId::FLOAT) => {
            Some(releases!(17))
        }
        _ => None,
    }
}

/// They move a value of any type, and once took only integers.
const BETWEEN_LANES: &str = "amdgcn.{readfirstlane,readlane,writelane,permlane16,permlanex16,permlane64,update.dpp,set.inactive}";

fn word_by_word(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let types = &b.module.types;
    if !call.intrinsic.exists_in(b.target.dialect.release()) {
        return Err(call.lacking(b));
    }
    if types.is_aggregate(call.result)
        || types.lanes(call.result).is_some() && types.address_space(call.result).is_some()
    {
        return Err(call.refusal(b, &format!("on `{}`", types.display(call.result))));
    }
    let constants = call.intrinsic.immediates(b.target.dialect.release());
    for &argument in constants.iter().filter_map(|&at| call.arguments.get(at)) {
        call.immediate(b, argument)?;
    }
    let moved: &[usize] = match call.name() {
        "amdgcn.writelane" => &[0, 2],
        "amdgcn.readfirstlane" | "amdgcn.readlane" | "amdgcn.permlane64" => &[0],
        _ => &[0, 1],
    };
    let whole = b.int_type_for(call.result);
    let count = b.type_bits(whole).div_ceil(u32::BITS);
    let padded = b.module.types.int(count * u32::BITS);
    let words = if count == 1 { padded } else { b.module.types.vector(TypeId::I32, count) };
    let mut arguments = call.arguments.to_vec();
    for (at, argument) in arguments.iter_mut().enumerate() {
        if moved.contains(&at) {
            let bits = b.reinterpret(*argument, whole);
            let bits = b.resize(bits, padded, false);
            *argument = b.reinterpret(bits, words);
        }
    }
    let words = b.lane_by_lane(words, &arguments, |b, word, arguments| {
        let is_overloaded = call.intrinsic.is_overloaded_in(b.target.dialect.release());
        Ok(b.call_overloaded(call.intrinsic, &[word][..is_overloaded.into()], word, arguments))
    })?;
    let bits = b.reinterpret(words, padded);
    let bits = b.resize(bits, whole, false);
    Ok(b.reinterpret(bits, call.result))
}

/// Each factor has a flag before it that says whether its parts are signed.
fn dot_product(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left_signed, left, right_signed, right, start, clamps] = call.take()?;
    let bits = if call.intrinsic == ids::AMDGCN_SUDOT4 { 8 } else { 4 };
    let mut sum = b.resize(start, TypeId::I64, true);
    for top in (bits..=32).step_by(bits as usize) {
        let mut factors = Vec::new();
        for (signed, word) in [(left_signed, left), (right_signed, right)] {
            let shift = if call.immediate(b, signed)? == 0 { LShr } else { AShr };
            let raised = b.binary_int(Shl, word, 32 - top);
            factors.push(b.binary_int(shift, raised, 32 - bits));
        }
        let product = b.binary(Mul, factors[0], factors[1]);
        let product = b.resize(product, TypeId::I64, true);
        sum = b.binary(Add, sum, product);
    }
    if call.immediate(b, clamps)? != 0 {
        for (within, limit) in [(Sgt, i32::MIN), (Slt, i32::MAX)] {
            let limit = b.int_like(sum, limit.into());
            sum = b.pick(within, sum, limit);
        }
    }
    Ok(b.resize(sum, call.result, true))
}

/// The GPUs that came before these messages have an instruction for the real-time clock.
fn message_with_answer(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    const GET_REALTIME: i64 = 131;
    if call.immediate(b, call.take::<1>()?[0])? != GET_REALTIME
        || !ids::AMDGCN_S_MEMREALTIME.exists_in(b.target.dialect.release())
    {
        return Err(call.lacking(b));
    }
    let time = b.call_overloaded(ids::AMDGCN_S_MEMREALTIME, &[], TypeId::I64, &[]);
    Ok(b.resize(time, call.result, false))
}

fn exponent_maths(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    if !ids::AMDGCN_FREXP_EXP.exists_in(b.target.dialect.release()) {
        return Err(call.lacking(b));
    }
    b.lane_by_lane(call.result, call.arguments, |b, result, arguments| {
        let ty = b.type_of(arguments[0]);
        let wide = match b.type_bits(ty) {
            ..=32 => TypeId::FLOAT,
            64 => TypeId::DOUBLE,
            _ => return Err(call.refusal(b, "on more than 64 bits")),
        };
        if call.intrinsic == ids::LDEXP {
            return Ok(b.call_maths(result, arguments, wide, |b, it| scale(b, it[0], it[1])));
        }
        let value = resize_float(b, arguments[0], wide);
        let fraction = instruction(b, ids::AMDGCN_FREXP_MANT, &[value]);
        let exponent =
            b.call_overloaded(ids::AMDGCN_FREXP_EXP, &[TypeId::I32, wide], TypeId::I32, &[value]);
        // The first GPUs make a NaN of an infinity.
        let size = instruction(b, ids::FABS, &[value]);
        let is_finite = compare(b, FOlt, size, f64::INFINITY);
        let fraction = b.select(is_finite, fraction, value);
        let exponent_type = b.module.types.member(result, 1).unwrap_or(TypeId::I32);
        let fields = [resize_float(b, fraction, ty), b.resize(exponent, exponent_type, true)];
        Ok(b.record(result, &fields))
    })
}

fn accurate_maths(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [value] = call.take()?;
    let current = b.current();
    let tolerance = b.module.metadata.kinds.find(b"fpmath");
    let is_tolerant = b.body.attachments_of(current).iter().any(|it| Some(it.kind) == tolerance);
    if b.body[current].flags.contains(Flags::AFN)
        || is_tolerant && call.intrinsic == ids::SQRT && b.bits(value) == 32
    {
        return Ok(instruction(b, call.intrinsic, &[value]));
    }
    b.lane_by_lane(call.result, &[value], |b, ty, lane| {
        Ok(match call.intrinsic {
            ids::SQRT if ty == TypeId::DOUBLE => root(b, lane[0], -767, 128, refine_double_root),
            ids::SQRT => root(b, lane[0], -96, 16, round_float_root),
            ids::EXP => exponential(b, lane[0]),
            ids::EXP2 => power_of_two(b, lane[0]),
            ids::LOG => logarithm(b, lane[0], LN_2),
            ids::LOG10 => logarithm(b, lane[0], LOG10_2),
            _ => binary_logarithm(b, lane[0]),
        })
    })
}

/// An intrinsic that the dialect's back end makes one instruction of.
fn instruction(b: &mut Builder, intrinsic: Intrinsic, arguments: &[Value]) -> Value {
    let ty = b.type_of(arguments[0]);
    b.call_overloaded(intrinsic, &[ty], ty, arguments)
}

fn scale(b: &mut Builder, value: Value, exponent: Value) -> Value {
    instruction(b, ids::AMDGCN_LDEXP, &[value, exponent])
}

fn number_like(b: &mut Builder, like: Value, number: f64) -> Value {
    let ty = b.type_of(like);
    let bits =
        if ty == TypeId::FLOAT { (number as f32).to_bits().into() } else { number.to_bits() };
    b.module.float_bits(ty, bits.into())
}

fn compare(b: &mut Builder, predicate: Predicate, value: Value, number: f64) -> Value {
    let number = number_like(b, value, number);
    b.cmp(predicate, value, number)
}

/// `condition ? numbers[0] : numbers[1]`
fn either(b: &mut Builder, condition: Value, like: Value, numbers: [f64; 2]) -> Value {
    let [if_true, if_false] = numbers.map(|number| number_like(b, like, number));
    b.select(condition, if_true, if_false)
}

fn times_if(b: &mut Builder, condition: Value, value: Value, power: i32) -> Value {
    let factor = either(b, condition, value, [2f64.powi(power), 1.0]);
    b.binary(FMul, value, factor)
}

fn resize_float(b: &mut Builder, value: Value, ty: TypeId) -> Value {
    match b.bits(value).cmp(&b.type_bits(ty)) {
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Less => b.cast(CastOp::FpExt, value, ty),
        std::cmp::Ordering::Greater => b.cast(CastOp::FpTrunc, value, ty),
    }
}

/// `from - left * right`, rounded once.
fn residue(b: &mut Builder, from: Value, left: Value, right: Value) -> Value {
    let negated = b.negate_float(left);
    instruction(b, ids::FMA, &[negated, right, from])
}

/// A value below 2 to the `least` is raised first, so that no residue underflows.
fn root(
    b: &mut Builder,
    value: Value,
    least: i32,
    raise: i32,
    of_normal: fn(&mut Builder, Value) -> Value,
) -> Value {
    let is_small = compare(b, FOlt, value, 2f64.powi(least));
    let raised = times_if(b, is_small, value, 2 * raise);
    let root = of_normal(b, raised);
    let root = times_if(b, is_small, root, -raise);
    let [is_zero, is_infinite] = [0.0, f64::INFINITY].map(|it| compare(b, FOeq, raised, it));
    let is_its_own_root = b.binary(Or, is_zero, is_infinite);
    b.select(is_its_own_root, raised, root)
}

/// One step of Goldschmidt's method and two of Newton's, from a guess with half the digits.
fn refine_double_root(b: &mut Builder, value: Value) -> Value {
    let (inverse, half) = (instruction(b, ids::AMDGCN_RSQ, &[value]), number_like(b, value, 0.5));
    let [root, slope] = [value, half].map(|factor| b.binary(FMul, factor, inverse));
    let error = residue(b, half, slope, root);
    let [mut root, slope] = [root, slope].map(|it| instruction(b, ids::FMA, &[it, error, it]));
    for _ in 0..2 {
        let rest = residue(b, value, root, root);
        root = instruction(b, ids::FMA, &[rest, slope, root]);
    }
    root
}

/// The instruction may be off by one unit, and the signs of two residues say which way.
fn round_float_root(b: &mut Builder, value: Value) -> Value {
    let guess = instruction(b, ids::SQRT, &[value]);
    let bits = b.reinterpret(guess, TypeId::I32);
    let mut root = guess;
    for (step, is_nearer) in [(-1, FOle), (1, FOgt)] {
        let neighbour = b.binary_int(Add, bits, step);
        let neighbour = b.reinterpret(neighbour, TypeId::FLOAT);
        let rest = residue(b, value, neighbour, guess);
        let wins = compare(b, is_nearer, rest, 0.0);
        root = b.select(wins, neighbour, root);
    }
    root
}

/// The instruction flushes a subnormal result.
fn power_of_two(b: &mut Builder, value: Value) -> Value {
    let is_small = compare(b, FOlt, value, -126.0);
    let offset = either(b, is_small, value, [64.0, 0.0]);
    let raised = b.binary(FAdd, value, offset);
    let power = instruction(b, ids::EXP2, &[raised]);
    times_if(b, is_small, power, -64)
}

/// The product with log2(e) needs more digits than a `float` has.
fn exponential(b: &mut Builder, mut value: Value) -> Value {
    // Beyond these the result is zero or infinite, and a NaN passes both.
    for (is_beyond, limit) in [(FOlt, -128.0), (FOgt, 128.0)] {
        let (is_beyond, limit) =
            (compare(b, is_beyond, value, limit), number_like(b, value, limit));
        value = b.select(is_beyond, limit, value);
    }
    let wide = resize_float(b, value, TypeId::DOUBLE);
    let factor = number_like(b, wide, LOG2_E);
    let exponent = b.binary(FMul, wide, factor);
    let rough = resize_float(b, exponent, TypeId::FLOAT);
    let whole = instruction(b, ids::RINT, &[rough]);
    let wide_whole = resize_float(b, whole, TypeId::DOUBLE);
    let fraction = b.binary(FSub, exponent, wide_whole);
    let fraction = resize_float(b, fraction, TypeId::FLOAT);
    let power = instruction(b, ids::EXP2, &[fraction]);
    let (is_number, zero) = (b.cmp(FOeq, whole, whole), number_like(b, whole, 0.0));
    let whole = b.select(is_number, whole, zero);
    let whole = b.cast(CastOp::FpToSi, whole, TypeId::I32);
    scale(b, power, whole)
}

/// The instruction takes a subnormal operand for zero.
fn binary_logarithm(b: &mut Builder, value: Value) -> Value {
    let is_small = compare(b, FOlt, value, f32::MIN_POSITIVE.into());
    let raised = times_if(b, is_small, value, 32);
    let logarithm = instruction(b, ids::LOG2, &[raised]);
    let offset = either(b, is_small, value, [32.0, 0.0]);
    b.binary(FSub, logarithm, offset)
}

fn logarithm(b: &mut Builder, value: Value, of_two: f64) -> Value {
    let binary = binary_logarithm(b, value);
    let binary = resize_float(b, binary, TypeId::DOUBLE);
    let factor = number_like(b, binary, of_two);
    let product = b.binary(FMul, binary, factor);
    resize_float(b, product, TypeId::FLOAT)
}
