//! Expansions of the intrinsics that reduce and rearrange fixed vectors.

use super::{Expansion, IntrinsicCall};
use crate::error::Result;
use crate::translate::catalog::{Intrinsic, ids};
use crate::translate::model::{BinaryOp, Op, Predicate, TypeId, Value};
use crate::translate::rewrite::Builder;

pub(super) fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    Some(match intrinsic {
        ids::VECTOR_REVERSE => reverse,
        ids::VECTOR_SPLICE | ids::VECTOR_SPLICE_LEFT | ids::VECTOR_SPLICE_RIGHT => splice,
        ids::VECTOR_EXTRACT => extract,
        ids::VECTOR_INSERT => insert,
        ids::STEPVECTOR => |b, call| steps(b, call, call.result),
        ids::GET_ACTIVE_LANE_MASK => active_lanes,
        ids::EXPERIMENTAL_CTTZ_ELTS => leading_inactive_lanes,
        ids::EXPERIMENTAL_VECTOR_EXTRACT_LAST_ACTIVE => last_active,
        ids::EXPERIMENTAL_VECTOR_COMPRESS => compress,
        ids::VECTOR_PARTIAL_REDUCE_ADD | ids::VECTOR_PARTIAL_REDUCE_FADD => partial_sums,
        _ if intrinsic.name().starts_with("vector.reduce.") => reduce,
        _ if intrinsic.name().starts_with("vector.interleave") => interleave,
        _ if intrinsic.name().starts_with("vector.deinterleave") => deinterleave,
        _ => return None,
    })
}

/// The length of a vector type, which must be fixed.
pub(super) fn fixed_length(b: &Builder, call: IntrinsicCall, ty: TypeId) -> Result<u32> {
    b.lanes(ty).ok_or_else(|| call.refusal(b, "on a scalable vector"))
}

fn length(b: &Builder, call: IntrinsicCall, vector: Value) -> Result<u32> {
    fixed_length(b, call, b.type_of(vector))
}

/// Goes through the lanes in order, which floating-point sums and products must.
fn reduce(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let (start, vector) = match *call.arguments {
        [start, vector] => (Some(start), vector),
        _ => (None, call.take::<1>()?[0]),
    };
    let operation = call.name().trim_start_matches("vector.reduce.");
    let instruction = BinaryOp::ALL.iter().find(|op| op.name() == operation);
    let intrinsic = match operation {
        "fmax" => Some(ids::MAXNUM),
        "fmin" => Some(ids::MINNUM),
        _ => Intrinsic::named(operation.trim_start_matches('f')),
    };
    // Older verifiers let any vector pass.
    let element = b.module.types.scalar(b.type_of(vector));
    let fits = match operation.trim_start_matches("experimental.vector.reduce.").starts_with('f') {
        true => b.module.types.float_kind(element).is_some(),
        false => b.module.types.int_bits(element).is_some(),
    };
    if !fits {
        return Err(call.refusal(b, "on lanes of this type"));
    }
    let first_lane = u32::from(start.is_none());
    let mut total = start.unwrap_or_else(|| b.lane(vector, 0));
    for lane in first_lane..length(b, call, vector)? {
        let next = b.lane(vector, lane);
        total = match (instruction, intrinsic) {
            (Some(&op), _) => b.binary(op, total, next),
            (None, Some(intrinsic)) => b.apply(intrinsic, &[total, next])?,
            (None, None) => return Err(call.refusal(b, "in an expansion")),
        };
    }
    Ok(total)
}

fn partial_sums(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [sums, terms] = call.take()?;
    let (width, count) = (length(b, call, sums)?, length(b, call, terms)?);
    if !count.is_multiple_of(width) {
        return Err(call.refusal(b, "with terms that do not fill its lanes evenly"));
    }
    let add = if call.name().ends_with("fadd") { BinaryOp::FAdd } else { BinaryOp::Add };
    Ok((0..count / width.max(1)).fold(sums, |sums, part| {
        let terms = b.shuffle(terms, terms, part * width..(part + 1) * width);
        b.binary(add, sums, terms)
    }))
}

fn reverse(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector] = call.take()?;
    let lanes = length(b, call, vector)?;
    Ok(b.shuffle(vector, vector, (0..lanes).rev()))
}

fn splice(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right, offset] = call.take()?;
    let (lanes, offset) = (length(b, call, left)?, call.immediate(b, offset)?);
    let from_the_end = offset < 0 || call.name().ends_with("right");
    let offset = offset.unsigned_abs().min(lanes.into()) as u32;
    let start = if from_the_end { lanes - offset } else { offset };
    Ok(b.shuffle(left, right, start..start + lanes))
}

/// The lanes of the larger vector that the smaller one stands for.
fn window(
    b: &Builder,
    call: IntrinsicCall,
    larger: u32,
    smaller: u32,
    start: Value,
) -> Result<std::ops::Range<u32>> {
    let Some(last) = larger.checked_sub(smaller) else {
        return Err(call.refusal(b, "with a part that is longer than its vector"));
    };
    let start = (call.immediate(b, start)? as u32).min(last);
    Ok(start..start + smaller)
}

fn extract(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector, start] = call.take()?;
    let window =
        window(b, call, length(b, call, vector)?, fixed_length(b, call, call.result)?, start)?;
    Ok(b.shuffle(vector, vector, window))
}

fn insert(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector, part, start] = call.take()?;
    let (lanes, part_lanes) = (length(b, call, vector)?, length(b, call, part)?);
    let window = window(b, call, lanes, part_lanes, start)?;
    let widened = b.shuffle(part, part, (0..part_lanes).cycle().take(lanes as usize));
    let pick = |lane| if window.contains(&lane) { lanes + lane - window.start } else { lane };
    Ok(b.shuffle(vector, widened, (0..lanes).map(pick)))
}

fn interleave(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [first, _] = call.take()?;
    let (ways, lanes) = (call.arguments.len() as u32, length(b, call, first)?);
    let spread =
        |b: &mut Builder, part| b.shuffle(part, part, (0..ways * lanes).map(|lane| lane / ways));
    let first = spread(b, first);
    Ok((1..).zip(&call.arguments[1..]).fold(first, |merged, (way, &part)| {
        let part = spread(b, part);
        let pick = |lane| if lane % ways == way { ways * lanes + lane } else { lane };
        b.shuffle(merged, part, (0..ways * lanes).map(pick))
    }))
}

fn deinterleave(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector] = call.take()?;
    let lanes = length(b, call, vector)?;
    let ways = b.module.types.member_count(call.result).unwrap_or(1) as usize;
    let part = |way| b.shuffle(vector, vector, (way..lanes).step_by(ways));
    let parts: Vec<_> = (0..ways as u32).map(part).collect();
    Ok(b.record(call.result, &parts))
}

/// 0, 1, 2 and so on.
fn steps(b: &mut Builder, call: IntrinsicCall, ty: TypeId) -> Result<Value> {
    let (lanes, element) = (fixed_length(b, call, ty)?, b.module.types.scalar(ty));
    let numbers: Vec<_> = (0..lanes).map(|lane| b.module.int(element, lane.into())).collect();
    Ok(b.module.aggregate(ty, &numbers))
}

fn active_lanes(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [base, end] = call.take()?;
    let (lanes, element) = (fixed_length(b, call, call.result)?, b.type_of(base));
    let ty = b.module.types.vector(element, lanes);
    let (left, blank) = (b.apply(ids::USUB_SAT, &[end, base])?, b.module.undef(ty));
    let left = b.insert_element(blank, left, 0);
    let (left, steps) = (b.shuffle(left, blank, (0..lanes).map(|_| 0)), steps(b, call, ty)?);
    Ok(b.cmp(Predicate::Ult, steps, left))
}

fn leading_inactive_lanes(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector] = call.take()?;
    let lanes = length(b, call, vector)?;
    let none = b.module.int(call.result, lanes.into());
    Ok((0..lanes).rev().fold(none, |later, lane| {
        let (value, number) = (b.lane(vector, lane), b.module.int(call.result, lane.into()));
        let active = b.cmp_int(Predicate::Ne, value, 0);
        b.select(active, number, later)
    }))
}

fn last_active(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector, mask, fallback] = call.take()?;
    Ok((0..length(b, call, vector)?).fold(fallback, |earlier, lane| {
        let (active, value) = (b.lane(mask, lane), b.lane(vector, lane));
        b.select(active, value, earlier)
    }))
}

fn compress(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector, mask, mut packed] = call.take()?;
    let mut count = b.module.int(TypeId::I32, 0);
    for lane in 0..length(b, call, vector)? {
        let (active, value) = (b.lane(mask, lane), b.lane(vector, lane));
        let longer = b.emit(Op::InsertElement, call.result, &[packed, value, count]);
        packed = b.select(active, longer, packed);
        let step = b.resize(active, TypeId::I32, false);
        count = b.binary(BinaryOp::Add, count, step);
    }
    Ok(packed)
}
