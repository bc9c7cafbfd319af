//! `half` on x86 and RISC-V. Old releases pass it in other registers to the runtime library's
//! conversions, so a present-day library lacks those or gives wrong results. The module gets its own.

use crate::error::Result;
use crate::translate::catalog::{Architecture, Releases, releases};
use crate::translate::dialect::Target;
use crate::translate::model::BinaryOp::{Add, And, FMul, LShr, Or, Shl, Sub};
use crate::translate::model::Predicate::{Sgt, Slt, Uge, Ugt, Ult};
use crate::translate::model::{
    Body, CastOp, FloatKind, Function, Global, GlobalKind, Linkage, Module, Op, TypeId, Types,
    Value,
};
use crate::translate::passes::lower::FloatFormat;
use crate::translate::rewrite::{Builder, Editor, keep, sweep};

/// Older code generators keep the precision of `float` from one operation to the next.
const ROUNDS_EACH_RESULT: Releases = releases!(11);

const FRACTION_BITS: i128 = 10;
const BIAS: i128 = 15;
const SIGN: i128 = 0x8000;
const INFINITY: i128 = 0x7c00;
const QUIET_NAN: i128 = 0x7e00;

pub(crate) fn define_conversions(module: &mut Module, target: &Target) -> Result<()> {
    let standard = match target.triple.architecture {
        Architecture::X86 | Architecture::X86_64 => releases!(15),
        Architecture::RiscV => releases!(17),
        _ => return Ok(()),
    };
    if target.falls_short_of(standard) && is_used(module) {
        add_conversions(module, target)?;
    }
    Ok(())
}

pub(crate) fn round_results(module: &mut Module, target: &Target) -> Result<()> {
    let differs = target.loses(ROUNDS_EACH_RESULT);
    if !differs || !target.triple.is_x86() || !is_used(module) {
        return Ok(());
    }
    sweep(module, target, |b| {
        let inst = b.body[b.current()];
        let computes = match inst.op {
            Op::Binary(_) | Op::Cast(CastOp::SiToFp | CastOp::UiToFp) => true,
            Op::Call(_) => {
                b.operand(0).as_global().is_some_and(|id| b.module.globals[id].is_intrinsic())
            }
            _ => false,
        };
        if computes && is_half(&b.module.types, inst.ty) {
            let exact = b.emit_copy();
            let rounded = b.launder(exact.into());
            b.replace(rounded);
        }
        Ok(())
    })
}

fn is_half(types: &Types, ty: TypeId) -> bool {
    types.float_kind(types.scalar(ty)) == Some(FloatKind::Half)
}

/// Looks as deep as the structs in which front ends pass and return numbers.
fn holds_half(types: &Types, ty: TypeId) -> bool {
    is_half(types, ty) || types[ty].parts().any(|part| is_half(types, part))
}

fn is_used(module: &Module) -> bool {
    let holds: Vec<_> = module.types.ids().map(|ty| holds_half(&module.types, ty)).collect();
    let uses = |body: &Body| {
        body.args.iter().any(|argument| holds[argument.ty.index()])
            || body.inst_ids().any(|inst| holds[body[inst].ty.index()])
    };
    holds.contains(&true) && module.live_globals().filter_map(|(_, global)| global.body()).any(uses)
}

fn add_conversions(module: &mut Module, target: &Target) -> Result<()> {
    let [from_half, from_float] = if target.triple.mentions("apple")
        || !target.triple.is_x86() && target.within(releases!(14))
    {
        ["__extendhfsf2", "__truncsfhf2"]
    } else {
        ["__gnu_h2f_ieee", "__gnu_f2h_ieee"]
    };
    let half = TypeId::I16;
    let mut conversions = vec![(from_half, half, TypeId::FLOAT), (from_float, TypeId::FLOAT, half)];
    for ty in module.types.ids() {
        match module.types.float_kind(ty) {
            Some(FloatKind::Double) => conversions.push(("__truncdfhf2", ty, half)),
            Some(FloatKind::X86Fp80) => conversions.push(("__truncxfhf2", ty, half)),
            Some(FloatKind::Fp128) => {
                conversions.extend([("__trunctfhf2", ty, half), ("__extendhftf2", half, ty)]);
            }
            _ => {}
        }
    }
    for (name, ..) in &conversions {
        let Some(own) = module.find_global(name.as_bytes()) else { continue };
        let (types, global) = (&module.types, &module.globals[own]);
        if global.linkage.is_local() {
            module.rename_global(own, format!("{name}.local").as_bytes());
        } else if holds_half(types, global.value_type) {
            let construct = format!("the runtime library's own `{name}`");
            let reason = "the back end calls it with `half` in another register there";
            target.defer(module, own, target.refusal_because(&construct, reason))?;
        }
    }
    let defined = conversions.into_iter().filter_map(|(name, from, to)| {
        let is_free = module.find_global(name.as_bytes()).is_none();
        is_free.then(|| define_conversion(module, target, name, from, to))
    });
    let defined = defined.collect();
    // Nothing calls them until code is generated.
    keep(module, defined);
    Ok(())
}

fn define_conversion(
    module: &mut Module,
    target: &Target,
    name: &str,
    from: TypeId,
    to: TypeId,
) -> Value {
    let mut body = Body::new(&[from]);
    let ret = body.create(Op::Ret, TypeId::VOID, &[Value::arg(0)]);
    let entry = body.add_block(&[ret]);
    body.layout.push(entry);
    let mut editor = Editor::new(module, &mut body);
    while let Some(ret) = editor.advance() {
        let (b, argument) = (&mut Builder::new(&mut editor, target), Value::arg(0));
        b.body.operands_mut(ret)[0] = match FloatFormat::of(b, argument) {
            Some(format) => narrow(b, argument, format, to),
            None => widen(b, argument, to),
        };
    }
    let signature = module.types.function(to, &[from], false);
    let function = Function { body: Some(Box::new(body)), ..Function::default() };
    let kind = GlobalKind::Function(function);
    let mut global = Global::new(name.as_bytes(), TypeId::PTR, signature, kind);
    global.linkage = Linkage::Internal;
    module.add_global(global).into()
}

/// The number that the bits of a `half` stand for.
fn widen(b: &mut Builder, half: Value, to: TypeId) -> Value {
    let float_bits = |number: f32| i128::from(number.to_bits());
    let bits = b.resize(half, TypeId::I32, false);
    let size = b.binary_int(And, bits, SIGN - 1);
    let moved = b.binary_int(Shl, size, i128::from(f32::MANTISSA_DIGITS - 1) - FRACTION_BITS);
    let normal = b.binary_int(Add, moved, float_bits(0.5f32.powi(BIAS as i32)));
    let special = b.binary_int(Or, moved, float_bits(f32::INFINITY));
    let least = 0.5f32.powi((BIAS - 1 + FRACTION_BITS) as i32);
    let least = b.module.float_bits(TypeId::FLOAT, least.to_bits().into());
    let steps = b.cast(CastOp::SiToFp, size, TypeId::FLOAT);
    let small = b.binary(FMul, steps, least);
    let small = b.reinterpret(small, TypeId::I32);

    let is_small = b.cmp_int(Ult, size, 1 << FRACTION_BITS);
    let (is_special, finite) = (b.cmp_int(Uge, size, INFINITY), b.select(is_small, small, normal));
    let (size, sign) = (b.select(is_special, special, finite), b.binary_int(And, bits, SIGN));
    let sign = b.binary_int(Shl, sign, 16);
    let bits = b.binary(Or, size, sign);
    let float = b.reinterpret(bits, TypeId::FLOAT);
    if to == TypeId::FLOAT { float } else { b.cast(CastOp::FpExt, float, to) }
}

/// The bits of the nearest `half`, of the even one in a tie.
fn narrow(b: &mut Builder, number: Value, format: FloatFormat, half: TypeId) -> Value {
    let fraction_bits = i128::from(format.fraction_bits);
    let bits = b.whole_integer(number);
    let size = b.binary_int(And, bits, (format.sign() - 1) as i128);
    let fraction = b.binary_int(And, bits, (1 << fraction_bits) - 1);
    let significand = b.binary_int(Or, fraction, 1 << fraction_bits);
    let exponent = b.binary_int(LShr, size, format.exponent_shift().into());
    // Counted from that of the least normal `half`.
    let exponent = b.binary_int(Sub, exponent, (format.greatest_exponent() / 2) as i128 - BIAS + 1);

    // Below the normal numbers more bits go, until none is left.
    let [zero, one, usual, all] =
        [0, 1, fraction_bits - FRACTION_BITS, fraction_bits + 2].map(|n| b.int_like(bits, n));
    let (above, below) = (b.pick(Sgt, exponent, zero), b.pick(Slt, exponent, zero));
    let lost = b.binary(Sub, usual, below);
    let lost = b.pick(Ult, lost, all);
    let (kept, unit) = (b.binary(LShr, significand, lost), b.binary(Shl, one, lost));
    let (odd, tie) = (b.binary(And, kept, one), b.binary_int(LShr, unit, 1));
    let push = b.binary(Add, tie, odd);
    let push = b.binary(Sub, push, one);
    let pushed = b.binary(Add, significand, push);
    let (rounded, scale) = (b.binary(LShr, pushed, lost), b.binary_int(Shl, above, FRACTION_BITS));
    let (finite, infinity) = (b.binary(Add, scale, rounded), b.int_like(bits, INFINITY));
    let bounded = b.pick(Ult, finite, infinity);

    let payload = b.binary(LShr, fraction, usual);
    let nan = b.binary_int(Or, payload, QUIET_NAN);
    let (is_nan, negative) =
        (b.cmp_int(Ugt, size, format.infinity() as i128), b.cmp(Slt, bits, zero));
    let size = b.select(is_nan, nan, bounded);
    let negated = b.binary_int(Or, size, SIGN);
    let result = b.select(negative, negated, size);
    b.resize(result, half, false)
}
