//! The constrained floating-point intrinsics, for back ends that lack them or move them across a
//! change of the rounding mode. Each becomes the ordinary operation between volatile accesses, which
//! keep it in its place and keep its operands unknown.

use crate::error::{Result, fail};
use crate::translate::catalog::{Architecture, Intrinsic, Release, Releases, ids, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{
    BinaryOp, CastOp, Module, Op, Predicate, TypeId, Value, has_signature, mangle,
};
use crate::translate::rewrite::{Builder, sweep};

const PREFIX: &str = "experimental.constrained.";

/// The releases whose back end knows that a call may change the rounding mode.
fn honoured_by(architecture: Architecture) -> Releases {
    match architecture {
        Architecture::X86 | Architecture::X86_64 | Architecture::AArch64 => releases!(17),
        _ => releases!(22),
    }
}

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    let operation = |intrinsic: Option<Intrinsic>| intrinsic?.name().strip_prefix(PREFIX);
    if !target.is_older() {
        return Ok(());
    }
    let is_honoured = target.within(honoured_by(target.triple.architecture));
    let needs_rewriting = |intrinsic: Option<Intrinsic>| {
        operation(intrinsic).filter(|_| {
            !is_honoured || intrinsic.is_some_and(|it| !target.within(it.releases(target.source)))
        })
    };
    // The targets without a C library have no way to change the mode.
    if !target.triple.has_c_library()
        || !module.live_globals().any(|(_, global)| needs_rewriting(global.intrinsic()).is_some())
    {
        return Ok(());
    }
    sweep(module, target, |b| {
        let inst = b.body[b.current()];
        if matches!(inst.op, Op::Call(_))
            && let Some(name) = needs_rewriting(b.module.intrinsic(b.operand(0)))
            && has_a_known_signature(b)
        {
            let value = ordinary(b, name, inst.ty)?;
            let value = b.launder(value);
            b.replace(value);
        }
        Ok(())
    })
}

/// The input's release may lack the intrinsic, and so not check it. `lower` refuses the others.
fn has_a_known_signature(b: &Builder) -> bool {
    let types = &b.module.types;
    let ty = b.body.call(b.current()).and_then(|call| types.as_function(call.function_type));
    let call = b.module.intrinsic(b.operand(0)).zip(ty);
    call.is_some_and(|(intrinsic, ty)| has_signature(types, intrinsic, ty, Release::NEWEST_READ))
}

fn ordinary(b: &mut Builder, name: &str, result: TypeId) -> Result<Value> {
    let arguments = b.body.arguments(b.current()).to_vec();
    let (modes, numbers): (Vec<_>, Vec<_>) =
        arguments.into_iter().partition(|&argument| b.type_of(argument) == TypeId::METADATA);
    let numbers: Vec<_> = numbers.into_iter().map(|number| b.launder(number)).collect();
    let binary = BinaryOp::ALL.iter().find(|op| op.name() == name);
    let cast = CastOp::ALL.iter().find(|op| op.name() == name && **op != CastOp::Trunc);
    Ok(match (&numbers[..], binary, cast) {
        (&[left, right], Some(&op), _) => b.binary(op, left, right),
        (&[number], _, Some(CastOp::UiToFp)) => from_unsigned(b, number, result),
        (&[number], _, Some(CastOp::FpToUi)) => to_unsigned(b, number, result),
        (&[number], _, Some(&op)) => b.cast(op, number, result),
        (&[left, right], ..) if name.starts_with("fcmp") => {
            let stated =
                modes.first().and_then(|mode| b.module.metadata.as_string(mode.as_metadata()?));
            let is_stated = |it: &&Predicate| it.is_float() && Some(it.name().as_bytes()) == stated;
            let Some(&predicate) = Predicate::ALL.iter().find(is_stated) else {
                fail!(Verify, "a constrained comparison has no predicate");
            };
            if name == "fcmps" {
                raise_invalid_if_unordered(b, left, right);
            }
            b.cmp(predicate, left, right)
        }
        _ => {
            let Some(intrinsic) = Intrinsic::named(name).filter(|_| !numbers.is_empty()) else {
                fail!(Verify, "`llvm.{PREFIX}{name}` has the wrong arguments");
            };
            let types: Vec<_> = numbers.iter().map(|&number| b.type_of(number)).collect();
            let overloads = match intrinsic {
                ids::LRINT | ids::LLRINT | ids::LROUND | ids::LLROUND => &[result, types[0]][..],
                ids::LDEXP => &types,
                ids::POWI if releases!(13).contains(b.target.source) => &types,
                _ => &[result],
            };
            let name = mangle(&b.module.types, intrinsic, overloads);
            b.call_named(name, result, &numbers)
        }
    })
}

/// By the signed conversion. What a back end makes of the unsigned one assumes the default mode, and
/// gives -0 for 0 when it rounds down.
fn from_unsigned(b: &mut Builder, number: Value, result: TypeId) -> Value {
    let long = b.int_type_like(number, u64::BITS);
    if b.bits(number) < u64::BITS {
        let wide = b.resize(number, long, false);
        let wide = b.launder(wide);
        return b.cast(CastOp::SiToFp, wide, result);
    }
    if b.bits(number) > u64::BITS || !matches!(b.type_bits(result), 32 | 64) {
        return b.cast(CastOp::UiToFp, number, result);
    }
    // A number with its top bit set is halved, with the lowest bit kept for the rounding.
    let is_large = b.cmp_int(Predicate::Slt, number, 0);
    let (half, lowest) =
        (b.binary_int(BinaryOp::LShr, number, 1), b.binary_int(BinaryOp::And, number, 1));
    let half = b.binary(BinaryOp::Or, half, lowest);
    let signed = b.select(is_large, half, number);
    let (converted, zero) = (b.cast(CastOp::SiToFp, signed, result), b.module.null(result));
    let other_half = b.select(is_large, converted, zero);
    b.binary(BinaryOp::FAdd, converted, other_half)
}

/// By one signed conversion. A back end makes two, and the unused one raises its flags too.
fn to_unsigned(b: &mut Builder, number: Value, result: TypeId) -> Value {
    let (ty, long) = (b.type_of(number), b.int_type_like(number, u64::BITS));
    if b.type_bits(result) < u64::BITS {
        let wide = b.cast(CastOp::FpToSi, number, long);
        return b.resize(wide, result, false);
    }
    if result != long || b.bits(number) < u32::BITS {
        return b.cast(CastOp::FpToUi, number, result);
    }
    let (top_bit, no_bit) = (b.module.int(long, i64::MIN.into()), b.module.int(long, 0));
    let (limit, zero) = (b.cast(CastOp::UiToFp, top_bit, ty), b.module.null(ty));
    let is_large = b.cmp(Predicate::FOge, number, limit);
    let excess = b.select(is_large, limit, zero);
    let excess = b.launder(excess);
    let rest = b.binary(BinaryOp::FSub, number, excess);
    let (low, top) = (b.cast(CastOp::FpToSi, rest, long), b.select(is_large, top_bit, no_bit));
    b.binary(BinaryOp::Xor, low, top)
}

/// As a signalling comparison does, by dividing zero by itself.
fn raise_invalid_if_unordered(b: &mut Builder, left: Value, right: Value) {
    let (ty, is_ordered) = (b.type_of(left), b.cmp(Predicate::FOrd, left, right));
    let zero_or_one = b.cast(CastOp::UiToFp, is_ordered, ty);
    let [dividend, divisor] = [zero_or_one; 2].map(|number| b.launder(number));
    let quotient = b.binary(BinaryOp::FDiv, dividend, divisor);
    b.launder(quotient);
}
