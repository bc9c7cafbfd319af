//! `bfloat`, and `half` before `nvvm-2`, as 16-bit integers that are computed on as `float`.
//!
//! A `float` has more than twice their digits, so rounding its sum, product, quotient or root again
//! gives the exact result. Any other result is first rounded to the odd one of its two neighbours,
//! which keeps a second rounding exact as well.
//!
//! This serves libNVVM, and the code generators of old hosts, which may keep the type and have no PTX.

mod constants;
mod odd_rounding;

use crate::error::{Result, fail};
use crate::translate::catalog::{Intrinsic, ids};
use crate::translate::dialect::{BFloats, Capability, Dialect, Target};
use crate::translate::model::BinaryOp::{Add, And, LShr, Or, Shl, Xor};
use crate::translate::model::{
    CastOp, ConstKind, Flags, FloatKind, Global, Module, Op, Predicate, Type, TypeId, Types, Value,
};
use crate::translate::passes::lower::IntrinsicCall;
use crate::translate::passes::retype::{Declared, map_types, replace_types};
use crate::translate::rewrite::{
    Builder, Use, drop_misfit_attributes, each_body, replace_intrinsics, sweep,
};

/// The intrinsics that give the same on the `float` that holds each argument.
const ON_FLOAT: &[Intrinsic] = &[
    ids::SQRT,
    ids::FABS,
    ids::FLOOR,
    ids::CEIL,
    ids::TRUNC,
    ids::ROUND,
    ids::RINT,
    ids::NEARBYINT,
    ids::SIN,
    ids::COS,
    ids::MINNUM,
    ids::MAXNUM,
    ids::MINIMUM,
    ids::MAXIMUM,
    ids::MINIMUMNUM,
    ids::MAXIMUMNUM,
];

/// The same, where a code generator has them for `float`.
const ON_HOST_FLOAT: &[Intrinsic] =
    &[ids::ROUNDEVEN, ids::EXP, ids::EXP2, ids::LOG, ids::LOG2, ids::LOG10, ids::POW];

const ALSO_COMPUTE: &[Intrinsic] = &[ids::FMA, ids::FMULADD, ids::COPYSIGN];

pub(crate) fn lower(module: &mut Module, target: &Target, declared: &mut Declared) -> Result<()> {
    lower_intrinsics(module, target)?;
    sweep(module, target, lower_instruction)?;
    if keeps_type(target) {
        return each_body(module, |module, body| {
            constants::compute(module, body);
            Ok(())
        });
    }

    let stored_as = map_types(module, |types, id| {
        let is_scalar = matches!(types[id], Type::Float(_));
        (is_scalar && lacking(types, id, target.dialect).is_some()).then_some(TypeId::I16)
    });
    replace_types(module, &stored_as)?;
    drop_misfit_attributes(module)?;
    for (_, ty) in &mut declared.symbols {
        *ty = stored_as[ty.index()];
    }
    for (_, fields) in &mut declared.bodies {
        *fields = fields.iter().map(|ty| stored_as[ty.index()]).collect();
    }
    module.replace_constants(|module, value| match module.constants.kind_of(value) {
        Some(&ConstKind::Float([bits, _])) if module.type_of_constant(value) == TypeId::I16 => {
            Ok(module.int(TypeId::I16, bits.into()))
        }
        _ => Ok(value),
    })
}

fn is_on_float(intrinsic: Intrinsic, target: &Target) -> bool {
    ON_FLOAT.contains(&intrinsic) || target.back_end.is_some() && ON_HOST_FLOAT.contains(&intrinsic)
}

fn keeps_type(target: &Target) -> bool {
    target.back_end == Some(BFloats::Stored)
}

/// The kind of a scalar or vector, if the dialect lacks it.
fn lacking(types: &Types, ty: TypeId, dialect: Dialect) -> Option<FloatKind> {
    types.float_kind(types.scalar(ty)).filter(|&kind| {
        kind == FloatKind::BFloat || kind == FloatKind::Half && !dialect.has(Capability::Half)
    })
}

fn kind_of(b: &Builder, ty: TypeId) -> Option<FloatKind> {
    lacking(&b.module.types, ty, b.target.dialect)
}

/// Expansions call simpler intrinsics, so it takes a few rounds until none is left.
fn lower_intrinsics(module: &mut Module, target: &Target) -> Result<()> {
    const MOST_ROUNDS: usize = 8;
    for _ in 0..MOST_ROUNDS {
        let plan = |types: &Types, global: &Global| {
            let is_narrow = |ty| lacking(types, ty, target.dialect).is_some();
            let intrinsic = global.intrinsic()?;
            let newest = intrinsic.newest_form();
            let computes = is_on_float(newest, target) || ALSO_COMPUTE.contains(&newest);
            let is_lowered = computes || !keeps_type(target);
            (is_lowered && types[global.value_type].parts().any(is_narrow)).then_some(newest)
        };
        if module.live_globals().all(|(_, global)| plan(&module.types, global).is_none()) {
            return Ok(());
        }
        replace_intrinsics(module, target, plan, |b, &intrinsic, call| {
            lower_call(b, intrinsic, &call).map(Some)
        })?;
    }
    let construct = "an intrinsic on a 16-bit float";
    fail!(
        Unsupported.of_construct(construct),
        "{construct} has no form in dialect {}",
        target.dialect
    )
}

fn lower_call(b: &mut Builder, intrinsic: Intrinsic, call: &Use) -> Result<Value> {
    let Use { result, ref arguments } = *call;
    let is_fused = matches!(intrinsic, ids::FMA | ids::FMULADD);
    if !is_on_float(intrinsic, b.target) && !is_fused {
        return b.expand(IntrinsicCall { intrinsic, result, arguments });
    }
    b.lane_by_lane(result, arguments, |b, result, arguments| {
        let wide: Vec<_> = arguments.iter().map(|&argument| widen(b, argument)).collect();
        let value = if is_fused && b.target.back_end.is_some() {
            odd_rounding::fused(b, &wide)
        } else if is_fused {
            round_to_odd(b, |mode| format!("fma.{mode}.f"), &wide)
        } else {
            b.call_overloaded(intrinsic, &[TypeId::FLOAT], TypeId::FLOAT, &wide)
        };
        Ok(narrow(b, value, result))
    })
}

fn lower_instruction(b: &mut Builder) -> Result<()> {
    let current = b.current();
    let inst = b.body[current];
    let operands = b.body.operands(current).to_vec();
    let gives = kind_of(b, inst.ty).is_some();
    let takes = operands.first().is_some_and(|&first| kind_of(b, b.type_of(first)).is_some());
    let value = match inst.op {
        _ if !gives && !takes => return Ok(()),
        // A back end that only stores the type cannot choose between two of it.
        Op::Select if keeps_type(b.target) => {
            let integer = b.int_type_like(operands[1], u16::BITS);
            let [if_true, if_false] = [1, 2].map(|index| b.reinterpret(operands[index], integer));
            let chosen = b.select(operands[0], if_true, if_false);
            b.reinterpret(chosen, inst.ty)
        }
        Op::FNeg => {
            let integer = b.int_type_like(operands[0], u16::BITS);
            let bits = b.reinterpret(operands[0], integer);
            let flipped = b.binary_int(Xor, bits, i16::MIN.into());
            b.reinterpret(flipped, inst.ty)
        }
        Op::Binary(_) | Op::Cmp(_) | Op::Cast(_) if inst.op != Op::Cast(CastOp::BitCast) => b
            .lane_by_lane(inst.ty, &operands, |b, result, operands| {
                compute(b, inst.op, result, operands)
            })?,
        _ => {
            if gives {
                // An integer can have no fast-math flags.
                b.body[current].flags = Flags::NONE;
            }
            return Ok(());
        }
    };
    b.replace(value);
    Ok(())
}

fn compute(b: &mut Builder, op: Op, result: TypeId, operands: &[Value]) -> Result<Value> {
    let wide: Vec<_> = operands.iter().map(|&operand| widen(b, operand)).collect();
    let (from, gives) = (b.type_of(wide[0]), kind_of(b, result).is_some());
    let is_portable = b.target.back_end.is_some();
    let value = match op {
        Op::Cast(CastOp::FpExt) if result == TypeId::FLOAT => wide[0],
        _ if !gives => b.emit(op, result, &wide),
        Op::Binary(_) => b.emit(op, TypeId::FLOAT, &wide),
        _ if from == TypeId::FLOAT => wide[0],
        Op::Cast(CastOp::FpTrunc) if is_portable => odd_rounding::float(b, wide[0]),
        _ if from == TypeId::DOUBLE => round_to_odd(b, |mode| format!("d2f.{mode}"), &wide),
        _ if b.type_bits(from) <= f32::MANTISSA_DIGITS => b.emit(op, TypeId::FLOAT, &wide),
        Op::Cast(op) if is_portable => odd_rounding::integer(b, op, wide[0]),
        Op::Cast(op @ (CastOp::SiToFp | CastOp::UiToFp)) if b.type_bits(from) <= u64::BITS => {
            let signed = op == CastOp::SiToFp;
            let (long, u) = (b.resize(wide[0], TypeId::I64, signed), if signed { "" } else { "u" });
            round_to_odd(b, |mode| format!("{u}ll2f.{mode}"), &[long])
        }
        _ => {
            let [from, to] = [from, result].map(|ty| b.module.types.display(ty).to_string());
            let construct = format!("a conversion from `{from}` to `{to}`");
            return Err(b.target.refusal_because(&construct, "libNVVM lacks it"));
        }
    };
    Ok(narrow(b, value, result))
}

/// `intrinsic` names the operation for a rounding mode of PTX.
fn round_to_odd(b: &mut Builder, intrinsic: impl Fn(&str) -> String, arguments: &[Value]) -> Value {
    let [down, up] = ["rm", "rp"].map(|mode| {
        b.call_named(format!("llvm.nvvm.{}", intrinsic(mode)), TypeId::FLOAT, arguments)
    });
    let bits = b.reinterpret(down, TypeId::I32);
    let is_odd = b.resize(bits, TypeId::I1, false);
    b.select(is_odd, down, up)
}

/// A narrow scalar as a `float`, and any other as it is.
fn widen(b: &mut Builder, value: Value) -> Value {
    let Some(kind) = kind_of(b, b.type_of(value)) else { return value };
    let bits = b.reinterpret(value, TypeId::I16);
    if kind == FloatKind::Half {
        return b.call_overloaded(ids::CONVERT_FROM_FP16, &[TypeId::FLOAT], TypeId::FLOAT, &[bits]);
    }
    let word = b.resize(bits, TypeId::I32, false);
    let word = b.binary_int(Shl, word, u16::BITS.into());
    b.reinterpret(word, TypeId::FLOAT)
}

/// Rounds a `float` to the nearest `ty`, if that is narrow.
fn narrow(b: &mut Builder, value: Value, ty: TypeId) -> Value {
    const QUIET: i128 = 1 << (f32::MANTISSA_DIGITS - 2);
    let bits = match kind_of(b, ty) {
        None => return value,
        Some(FloatKind::Half) => {
            b.call_overloaded(ids::CONVERT_TO_FP16, &[TypeId::FLOAT], TypeId::I16, &[value])
        }
        Some(_) => {
            // Just under half a unit, and the last digit's own worth to break a tie towards even.
            let word = b.reinterpret(value, TypeId::I32);
            let kept = b.binary_int(LShr, word, u16::BITS.into());
            let last_digit = b.binary_int(And, kept, 1);
            let bias = b.binary_int(Add, last_digit, i16::MAX.into());
            let (rounded, quiet) = (b.binary(Add, word, bias), b.binary_int(Or, word, QUIET));
            let is_nan = b.cmp(Predicate::FUno, value, value);
            let word = b.select(is_nan, quiet, rounded);
            let high = b.binary_int(LShr, word, u16::BITS.into());
            b.resize(high, TypeId::I16, false)
        }
    };
    b.reinterpret(bits, ty)
}
