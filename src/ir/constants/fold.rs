//! Folding: the result of an operation on constants. The adaptor computes single numbers, and lanes,
//! members and undefined operands are dealt with here, so no host's own rules come in.
//!
//! The operands fit the operation. `None` leaves it to an instruction.

use super::addresses;
use crate::ir::types::{Form, Scalar};
use crate::ir::value::lend_values;
use crate::ir::{Type, TypeKind, Value};
use crate::sys;

/// A change of one member copies them all.
const MOST_MEMBERS: u64 = 1 << 16;

/// Applies an operation to each lane. An operand that is no vector serves for all.
fn by_lane<'m>(
    result: Type<'m>,
    operands: &[Value<'m>],
    operation: impl Fn(&[Value<'m>]) -> Option<Value<'m>>,
) -> Option<Value<'m>> {
    match result.lanes() {
        None => operation(operands),
        Some((_, true)) => None,
        Some((len, false)) => {
            let lanes = (0..len).map(|index| operation(&lane_of_each(operands, index)?));
            result.const_aggregate(&lanes.collect::<Option<Vec<_>>>()?).ok()
        }
    }
}

fn lane_of_each<'m>(operands: &[Value<'m>], index: u32) -> Option<Vec<Value<'m>>> {
    let lane = |operand: &Value<'m>| match operand.ty().lanes() {
        Some(_) => operand.element(index),
        None => Some(*operand),
    };
    operands.iter().map(lane).collect()
}

/// As [`by_lane`], for an operation that passes poison on. It gets a zero for an `undef`, which may
/// be anything.
fn strictly<'m>(
    result: Type<'m>,
    operands: &[Value<'m>],
    operation: impl Fn(&[Value<'m>]) -> Option<Value<'m>>,
) -> Option<Value<'m>> {
    by_lane(result, operands, |lanes| {
        if lanes.iter().any(|lane| lane.is_poison()) {
            return result.lane().poison().ok();
        }
        operation(&lanes.iter().map(|&lane| defined(lane)).collect::<Option<Vec<_>>>()?)
    })
}

fn defined(value: Value<'_>) -> Option<Value<'_>> {
    if value.is_undefined() { value.ty().zero().ok() } else { Some(value) }
}

/// LLVM only approximates the arithmetic of a pair of doubles, and not alike in each release.
fn is_pair_of_doubles(ty: Type<'_>) -> bool {
    matches!(ty.lane().form(), Form::Float(sys::LC_TYPE_PPC_FP128))
}

fn are_numbers(values: &[Value<'_>]) -> bool {
    values.iter().all(|value| value.to_words().is_some() && !is_pair_of_doubles(value.ty()))
}

fn result_of(raw: sys::LLVMValueRef, ty: Type<'_>) -> Option<Value<'_>> {
    Some(Value::new(sys::non_null(raw)?, ty))
}

pub(in crate::ir) fn binary<'m>(code: u32, a: Value<'m>, b: Value<'m>) -> Option<Value<'m>> {
    let divides = (sys::LC_BINARY_UDIV..=sys::LC_BINARY_SREM).contains(&code);
    by_lane(a.ty(), &[a, b], |lanes| {
        if divides && (lanes[1].is_undefined() || lanes[1].is_zero()) {
            return None;
        }
        strictly(a.ty().lane(), lanes, |lanes| {
            let (a, b) = (lanes[0], lanes[1]);
            if !are_numbers(lanes) {
                return addresses::binary(code, a, b);
            }
            // SAFETY: they are live numbers of one type, which the operation takes.
            result_of(unsafe { sys::lc_fold_binary(code, a.raw(), b.raw()) }, a.ty())
        })
    })
}

pub(in crate::ir) fn fneg(value: Value<'_>) -> Option<Value<'_>> {
    strictly(value.ty(), &[value], |lanes| {
        lanes[0].to_words()?;
        // SAFETY: it is a live float. The sign flips exactly in any format.
        result_of(unsafe { sys::lc_fold_fneg(lanes[0].raw()) }, lanes[0].ty())
    })
}

pub(in crate::ir) fn compare<'m>(predicate: u32, a: Value<'m>, b: Value<'m>) -> Option<Value<'m>> {
    let module = a.module();
    strictly(module.i1().with_lanes(a.ty().lanes()), &[a, b], |lanes| {
        let [a, b] = match a.ty().scalar() {
            Scalar::Pointer => addresses::to_compare(predicate, lanes[0], lanes[1])?,
            _ => [lanes[0], lanes[1]],
        };
        // SAFETY: they are live numbers of one type, which the predicate takes.
        are_numbers(&[a, b])
            .then(|| module.constant(unsafe { sys::lc_fold_compare(predicate, a.raw(), b.raw()) }))
    })
}

pub(in crate::ir) fn cast<'m>(code: u32, value: Value<'m>, to: Type<'m>) -> Option<Value<'m>> {
    if value.ty().lanes() != to.lanes() {
        return regroup(value, to);
    }
    let lane = to.lane();
    strictly(to, &[value], |lanes| match code {
        sys::LC_CAST_PTR_TO_INT => addresses::to_integer(lanes[0], lane),
        sys::LC_CAST_INT_TO_PTR => addresses::to_pointer(lanes[0], lane),
        sys::LC_CAST_ADDRESS_SPACE => lanes[0].const_coerce(lane).ok(),
        _ if !are_numbers(lanes) => None,
        _ if is_pair_of_doubles(lane) && code != sys::LC_CAST_FP_EXT => None,
        _ if is_pair_of_doubles(lane) && value.ty().lane().bits()? > 64 => None,
        sys::LC_CAST_BITCAST => lane.const_bits(&lanes[0].to_words()?).ok(),
        // SAFETY: it is a live number that the cast takes to that type.
        _ => result_of(unsafe { sys::lc_fold_cast(code, lanes[0].raw(), lane.raw()) }, lane),
    })
}

/// A bitcast that changes the lanes, which depends on the order of bytes.
fn regroup<'m>(value: Value<'m>, to: Type<'m>) -> Option<Value<'m>> {
    if to.is_scalable() || is_pair_of_doubles(value.ty()) || is_pair_of_doubles(to) {
        return None;
    }
    if value.is_poison() {
        return to.poison().ok();
    }
    let is_big_endian = value.module().is_big_endian().ok()?;
    let (from_width, to_width) = (value.ty().lane().bits()? as usize, to.lane().bits()? as usize);
    let mut lanes = if value.ty().lanes().is_some() { value.elements()? } else { vec![value] };
    if is_big_endian {
        lanes.reverse();
    }
    let mut bits = Vec::new();
    for lane in lanes {
        let words = defined(lane)?.to_words()?;
        bits.extend((0..from_width).map(|bit| words[bit / 64] >> (bit % 64) & 1 == 1));
    }
    let word = |bits: &[bool]| bits.iter().rfold(0, |word, &bit| word << 1 | u64::from(bit));
    let lane = |bits: &[bool]| to.lane().const_bits(&bits.chunks(64).map(word).collect::<Vec<_>>());
    let mut lanes =
        bits.chunks(to_width).map(|bits| lane(bits).ok()).collect::<Option<Vec<_>>>()?;
    if is_big_endian {
        lanes.reverse();
    }
    if to.lanes().is_some() { to.const_aggregate(&lanes).ok() } else { lanes.pop() }
}

pub(in crate::ir) fn select<'m>(ty: Type<'m>, operands: [Value<'m>; 3]) -> Option<Value<'m>> {
    let choose = |ty: Type<'m>, operands: &[Value<'m>]| match operands[0].is_poison() {
        true => ty.poison().ok(),
        false => operands[2 - defined(operands[0])?.to_u64()? as usize].converted_constant(ty),
    };
    match operands[0].ty().lanes() {
        Some(_) => by_lane(ty, &operands, |lanes| choose(ty.lane(), lanes)),
        None => choose(ty, &operands),
    }
}

pub(in crate::ir) fn freeze(value: Value<'_>) -> Option<Value<'_>> {
    // Aggregates can nest too deeply for recursion.
    let mut path = vec![(value, Vec::new())];
    loop {
        let (next, members) = path.last()?;
        let frozen = match next.ty().member_count() {
            _ if next.is_undefined() || next.is_zero() => defined(*next)?,
            None if next.to_words().is_some() || next.as_symbol().is_some() => *next,
            Some(count) if count == members.len() as u64 => {
                next.ty().const_aggregate(members).ok()?
            }
            _ => {
                path.push((next.element(members.len() as u32)?, Vec::new()));
                continue;
            }
        };
        path.pop();
        match path.last_mut() {
            Some((_, members)) => members.push(frozen),
            None => return Some(frozen),
        }
    }
}

pub(in crate::ir) fn insert<'m>(
    whole: Value<'m>,
    part: Value<'m>,
    index: u32,
) -> Option<Value<'m>> {
    whole.ty().member_count().filter(|&count| count <= MOST_MEMBERS)?;
    let mut members = whole.elements()?;
    *members.get_mut(index as usize)? = part;
    whole.ty().const_aggregate(&members).ok()
}

/// The lane that a constant index names.
pub(in crate::ir) fn lane_index(index: Value<'_>) -> Option<u32> {
    index.to_u64()?.try_into().ok()
}

pub(in crate::ir) fn shuffle<'m>(
    ty: Type<'m>,
    [a, b]: [Value<'m>; 2],
    picks: &[i32],
) -> Option<Value<'m>> {
    let (all, undefined) = ([a.elements()?, b.elements()?].concat(), ty.lane().undef().ok()?);
    let pick = |&pick: &i32| usize::try_from(pick).map_or(undefined, |pick| all[pick]);
    ty.const_aggregate(&picks.iter().map(pick).collect::<Vec<_>>()).ok()
}

/// What is computed lane by lane, with operands of one type but for flags.
const BY_LANE: &[&str] = &[
    "abs",
    "bitreverse",
    "bswap",
    "ceil",
    "copysign",
    "ctlz",
    "ctpop",
    "cttz",
    "fabs",
    "floor",
    "fshl",
    "fshr",
    "maxnum",
    "minnum",
    "round",
    "roundeven",
    "sadd.sat",
    "smax",
    "smin",
    "ssub.sat",
    "trunc",
    "uadd.sat",
    "umax",
    "umin",
    "usub.sat",
];

/// `name` lacks `llvm.` and the suffixes.
pub(in crate::ir) fn intrinsic<'m>(
    name: &str,
    result: Type<'m>,
    args: &[Value<'m>],
) -> Option<Value<'m>> {
    if let Some(how) = name.strip_prefix("vector.reduce.") {
        return reduce(how, args);
    }
    match name {
        "expect" => Some(args[0]),
        "sqrt" | "fma" => strictly(result, args, rounded_once),
        _ if name.ends_with(".with.overflow") => with_overflow(name, result, args),
        _ if BY_LANE.contains(&name) => strictly(result, args, |lanes| of_numbers(name, lanes)),
        _ => None,
    }
}

fn of_numbers<'m>(name: &str, args: &[Value<'m>]) -> Option<Value<'m>> {
    // SAFETY: they are live numbers that the intrinsic takes.
    let raw = are_numbers(args)
        .then(|| unsafe { sys::lc_fold_intrinsic(sys::lend(name), lend_values(args)) })?;
    Some(args[0].module().value_from(sys::non_null(raw)?))
}

/// `sqrt` or `fma`. LLVM cannot compute the first, and old hosts misround the second.
fn rounded_once<'m>(args: &[Value<'m>]) -> Option<Value<'m>> {
    let numbers = args.iter().map(|arg| arg.to_f64()).collect::<Option<Vec<_>>>()?;
    let result = match (args[0].ty().bits()?, &numbers[..]) {
        (64, &[x]) => x.sqrt(),
        (32, &[x]) => (x as f32).sqrt().into(),
        (64, &[a, b, c]) => a.mul_add(b, c),
        (32, &[a, b, c]) => (a as f32).mul_add(b as f32, c as f32).into(),
        _ => return None,
    };
    match result.is_nan() {
        true => args[0].ty().const_float_from_str("nan").ok(),
        false => args[0].ty().const_float(result).ok(),
    }
}

fn with_overflow<'m>(name: &str, pair: Type<'m>, args: &[Value<'m>]) -> Option<Value<'m>> {
    let fields = pair.fields().filter(|_| pair.kind() == TypeKind::Struct)?;
    let field = |index: u32| {
        strictly(fields[index as usize], args, |lanes| of_numbers(name, lanes)?.element(index))
    };
    pair.const_aggregate(&[field(0)?, field(1)?]).ok()
}

fn reduce<'m>(how: &str, args: &[Value<'m>]) -> Option<Value<'m>> {
    let (vector, start) = args.split_last()?;
    let combine = |a: Value<'m>, b: Value<'m>| match how {
        "add" => binary(sys::LC_BINARY_ADD, a, b),
        "mul" => binary(sys::LC_BINARY_MUL, a, b),
        "and" => binary(sys::LC_BINARY_AND, a, b),
        "or" => binary(sys::LC_BINARY_OR, a, b),
        "xor" => binary(sys::LC_BINARY_XOR, a, b),
        "fadd" => binary(sys::LC_BINARY_FADD, a, b),
        "fmul" => binary(sys::LC_BINARY_FMUL, a, b),
        "fmin" => intrinsic("minnum", a.ty(), &[a, b]),
        "fmax" => intrinsic("maxnum", a.ty(), &[a, b]),
        _ => intrinsic(how, a.ty(), &[a, b]),
    };
    let mut lanes = start.iter().copied().chain(vector.elements()?);
    let first = lanes.next()?;
    lanes.try_fold(first, combine)
}
