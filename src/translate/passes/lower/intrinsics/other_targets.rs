//! Other targets' intrinsics in plain IR, mostly those that LLVM dropped without an upgrade.

use super::{Expansion, IntrinsicCall};
use crate::error::Result;
use crate::translate::catalog::patterns::is_among;
use crate::translate::catalog::{Intrinsic, Release, ids};
use crate::translate::model::{
    Align, BinaryOp, CastOp, FunctionType, Op, Predicate, TypeId, Value, has_signature,
};
use crate::translate::rewrite::Builder;

pub(super) const ON_RISCV_WORDS: &str = "riscv.{sha256,sm3,sm4}*";

const FAMILIES: &[(&str, Expansion)] = &[
    (ON_RISCV_WORDS, in_whole_registers),
    ("s390.verll*", rotate),
    ("wasm.{pmin,pmax}", pseudo_extreme),
    ("wasm.eq", equal),
    ("wasm.{widen,extmul}.{low,high}.* wasm.convert.low.* wasm.promote.low", widen),
    ("wasm.demote.zero wasm.trunc.saturate.zero.*", narrow),
    ("wasm.load{8,16,32,64}.{lane,zero}", load_lane),
    ("wasm.store{8,16,32,64}.lane", store_lane),
];

pub(super) fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    if intrinsic.portable_form().is_some() {
        return Some(portable);
    }
    FAMILIES.iter().find(|row| is_among(row.0, intrinsic.name())).map(|row| row.1)
}

fn portable(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let portable = call.intrinsic.portable_form().ok_or_else(|| call.lacking(b))?;
    // The target's form may be overloaded on more types.
    let params = call.arguments.iter().map(|&argument| b.type_of(argument)).collect();
    let ty = FunctionType { result: call.result, params, variadic: false };
    if !has_signature(&b.module.types, portable, &ty, Release::NEWEST_READ) {
        return Err(call.refusal(b, "on these types"));
    }
    if portable.exists_in(b.target.dialect.release()) && b.target.profile().compiles(portable) {
        return Ok(b.call_overloaded(portable, &[call.result], call.result, call.arguments));
    }
    b.expand(IntrinsicCall { intrinsic: portable, ..call })
}

fn in_whole_registers(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    if !call.intrinsic.is_overloaded_in(b.target.dialect.release()) {
        return Err(call.lacking(b));
    }
    let mut arguments: Vec<_> =
        call.arguments.iter().take(2).map(|&it| b.resize(it, TypeId::I64, true)).collect();
    if let Some(&byte) = call.arguments.get(2) {
        arguments.push(b.same_bits(byte, TypeId::I8));
    }
    let whole = b.call_overloaded(call.intrinsic, &[TypeId::I64], TypeId::I64, &arguments);
    Ok(b.resize(whole, call.result, true))
}

/// The amount is a vector, or one number for all lanes.
fn rotate(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector, mut amount] = call.take()?;
    if b.type_of(amount) != call.result {
        let (element, blank) = (b.module.types.scalar(call.result), b.module.undef(call.result));
        let number = b.resize(amount, element, false);
        let first = b.insert_element(blank, number, 0);
        let lanes = b.lanes(call.result).unwrap_or(0);
        amount = b.shuffle(first, blank, (0..lanes).map(|_| 0));
    }
    b.apply(ids::FSHL, &[vector, vector, amount])
}

/// The first operand wins unless the second is beyond it.
fn pseudo_extreme(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [first, second] = call.take()?;
    let beyond = if call.name().ends_with("min") { Predicate::FOlt } else { Predicate::FOgt };
    Ok(b.pick(beyond, second, first))
}

fn equal(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [left, right] = call.take()?;
    let holds = b.cmp(Predicate::Eq, left, right);
    Ok(b.resize(holds, call.result, true))
}

/// Converts one half of each operand, and multiplies them if there are two.
fn widen(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let (name, lanes) = (call.name(), b.lanes(call.result).unwrap_or(0));
    let start = if name.contains(".high") { lanes } else { 0 };
    let op = match (name.contains(".convert"), name.ends_with(".signed")) {
        _ if name.contains(".promote") => CastOp::FpExt,
        (true, true) => CastOp::SiToFp,
        (true, false) => CastOp::UiToFp,
        (false, true) => CastOp::SExt,
        (false, false) => CastOp::ZExt,
    };
    let mut halves = Vec::new();
    for &vector in call.arguments {
        let half = b.shuffle(vector, vector, start..start + lanes);
        halves.push(b.cast(op, half, call.result));
    }
    match halves[..] {
        [left, right] => Ok(b.binary(BinaryOp::Mul, left, right)),
        [only] => Ok(only),
        _ => Err(call.lacking(b)),
    }
}

/// The upper half of the result is zero.
fn narrow(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector] = call.take()?;
    let (from, element) = (b.type_of(vector), b.module.types.scalar(call.result));
    let ty = b.module.types.with_scalar(from, element);
    let half = if element == TypeId::FLOAT {
        b.cast(CastOp::FpTrunc, vector, ty)
    } else {
        let intrinsic =
            if call.name().ends_with(".signed") { ids::FPTOSI_SAT } else { ids::FPTOUI_SAT };
        b.expand(IntrinsicCall { intrinsic, result: ty, ..call })?
    };
    let (zeros, lanes) = (b.module.null(ty), b.lanes(call.result).unwrap_or(0));
    Ok(b.shuffle(half, zeros, 0..lanes))
}

fn load_lane(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let (pointer, vector, lane) = match *call.arguments {
        [pointer, vector, lane] => (pointer, vector, lane),
        _ => (call.take::<1>()?[0], b.module.null(call.result), b.module.int(TypeId::I32, 0)),
    };
    let element = b.module.types.scalar(call.result);
    let value = b.load(element, pointer, Some(Align::ONE));
    Ok(b.emit(Op::InsertElement, call.result, &[vector, value, lane]))
}

fn store_lane(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [pointer, vector, lane] = call.take()?;
    let element = b.module.types.scalar(b.type_of(vector));
    let value = b.emit(Op::ExtractElement, element, &[vector, lane]);
    b.store(pointer, value, Some(Align::ONE));
    Ok(value)
}
