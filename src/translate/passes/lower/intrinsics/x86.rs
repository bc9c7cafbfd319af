//! x86's intrinsics in the releases that have the instruction in another shape.

use super::{Expansion, IntrinsicCall};
use crate::error::Result;
use crate::translate::catalog::patterns::is_among;
use crate::translate::catalog::{Intrinsic, ids};
use crate::translate::model::BinaryOp::{Add, And, FSub, LShr};
use crate::translate::model::{TypeId, Value};
use crate::translate::rewrite::Builder;

pub(super) fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    let is = |patterns| is_among(patterns, intrinsic.name());
    Some(if is("x86.{addcarry,subborrow}.{32,64} x86.rdtscp") {
        second_result_in_memory
    } else if is("x86.{sse2,avx2,avx512}.pavg.*") {
        average
    } else if is("x86.fma.vfmaddsub.*") {
        alternate_sums
    } else if is("x86.avx512.mask.cmp.{ps,pd}.*") {
        masked_comparison
    } else if is("x86.avx512.mask.{compress,expand}") {
        move_lanes
    } else {
        return None;
    })
}

/// Calls an intrinsic that is not overloaded, if the dialect has it.
fn call_older(
    b: &mut Builder,
    call: IntrinsicCall,
    name: &str,
    result: TypeId,
    arguments: &[Value],
) -> Result<Value> {
    let release = b.target.dialect.release();
    let older = Intrinsic::named(name).filter(|older| {
        older.exists_in(release)
            && older.arity(release) == Some(arguments.len())
            && b.target.profile().compiles(*older)
    });
    let older = older.ok_or_else(|| call.lacking(b))?;
    Ok(b.call_overloaded(older, &[], result, arguments))
}

fn second_result_in_memory(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [Some(first), Some(second)] = [0, 1].map(|at| b.module.types.member(call.result, at))
    else {
        return Err(call.lacking(b));
    };
    let name = call.name().replace(".32", ".u32").replace(".64", ".u64");
    let slot = b.slot(second);
    let first = call_older(b, call, &name, first, &[call.arguments, &[slot]].concat())?;
    let second = b.load(second, slot, None);
    Ok(b.record(call.result, &[first, second]))
}

/// In the form that the back end makes one instruction of.
fn average(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    let bits = 2 * b.bits(left);
    let wide = b.int_type_like(left, bits);
    let [left, right] = [left, right].map(|value| b.resize(value, wide, false));
    let sum = b.binary(Add, left, right);
    let sum = b.binary_int(Add, sum, 1);
    let half = b.binary_int(LShr, sum, 1);
    Ok(b.resize(half, call.result, false))
}

/// The even lanes subtract, and the odd ones add.
fn alternate_sums(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right, term] = call.take()?;
    // The back end finds the instruction only behind a subtraction from -0.
    let sign = 1 << (b.bits(term) - 1);
    let minus_zero = b.module.float_bits(call.result, sign);
    let negated = b.binary(FSub, minus_zero, term);
    let differences = b.apply(ids::FMA, &[left, right, negated])?;
    let sums = b.apply(ids::FMA, &[left, right, term])?;
    let lanes = b.lanes(call.result).unwrap_or(0);
    Ok(b.shuffle(differences, sums, (0..lanes).map(|lane| lane + lane % 2 * lanes)))
}

fn masked_comparison(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right, predicate, mask] = call.take()?;
    let arguments = [&[left, right, predicate], &call.arguments[4..]].concat();
    let holds = call_older(b, call, &call.name().replace(".mask", ""), call.result, &arguments)?;
    Ok(b.binary(And, holds, mask))
}

/// There was an intrinsic for each type, with an integer for its mask.
fn move_lanes(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector, others, mask] = call.take()?;
    let (lanes, bits) = (b.lanes(call.result).unwrap_or(0), b.bits(vector));
    let element = match b.module.types.scalar(call.result) {
        TypeId::I8 => "b",
        TypeId::I16 => "w",
        TypeId::I32 => "d",
        TypeId::I64 => "q",
        TypeId::FLOAT => "ps",
        TypeId::DOUBLE => "pd",
        _ => return Err(call.lacking(b)),
    };
    let mask_type = b.module.types.int(lanes.max(u8::BITS));
    let mask = b.same_bits(mask, mask_type);
    let name = format!("{}.{element}.{}", call.name(), lanes * bits);
    call_older(b, call, &name, call.result, &[vector, others, mask])
}
