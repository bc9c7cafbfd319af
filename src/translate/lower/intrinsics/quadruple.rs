//! Maths on `fp128` on x86-64, for which old back ends call the functions of `long double`.

use super::known::{Known, listed};
use super::library::{call_library, expansion};
use super::{PREFIX, Use};
use crate::Result;
use crate::translate::dialect::{Span, span};
use crate::translate::lower::{Architecture, Builder, Target, sweep};
use crate::translate::model::{BinaryOp, FloatKind, Module, Op, TypeId, Value};

const CALLS_ITS_OWN_FUNCTIONS: Span = span!(19);

/// The intrinsics that become a call of their namesake in C.
const PLAIN: &str = "ceil cos exp exp2 floor fma llrint llround log log10 log2 lrint lround \
    nearbyint pow rint round roundeven sin sqrt trunc";

pub(in crate::translate::lower) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    let is_quadruple = |module: &Module, ty| {
        module.types.float_kind(module.types.scalar(ty)) == Some(FloatKind::Fp128)
    };
    if !CALLS_ITS_OWN_FUNCTIONS.contains(target.source)
        || target.within(CALLS_ITS_OWN_FUNCTIONS)
        || target.triple.architecture != Architecture::X86_64
        || target.triple.long_double_is_fp128()
        || !module.types.ids().any(|ty| is_quadruple(module, ty))
    {
        return Ok(());
    }
    sweep(module, target, |b| {
        let (inst, result) = (b.current(), b.body[b.current()].ty);
        let (name, arguments) = match b.body[inst].op {
            Op::Binary(BinaryOp::FRem) => ("fmod", b.body.operands(inst).to_vec()),
            Op::Call(_) => match intrinsic_name(b) {
                Some(name) => (name, b.body.arguments(inst).to_vec()),
                None => return Ok(()),
            },
            _ => return Ok(()),
        };
        if !arguments.first().is_some_and(|&first| is_quadruple(b.module, b.type_of(first))) {
            return Ok(());
        }
        let value = match name {
            "minnum" => call(b, "fmin", result, &arguments)?,
            "maxnum" => call(b, "fmax", result, &arguments)?,
            _ if name == "fmod" || listed(PLAIN, name) => call(b, name, result, &arguments)?,
            _ => match expansion(name) {
                Some(expand) => expand(b, Use { name, result, arguments: &arguments })?,
                None => return Ok(()),
            },
        };
        b.replace(value);
        Ok(())
    })
}

fn intrinsic_name(b: &Builder) -> Option<&'static str> {
    let callee = b.module.globals[b.operand(0).as_global()?].name();
    Known::find(str::from_utf8(callee).ok()?.strip_prefix(PREFIX)?).map(Known::name)
}

fn call(b: &mut Builder, name: &str, result: TypeId, arguments: &[Value]) -> Result<Value> {
    let name = format!("{name}f128");
    b.lane_by_lane(result, arguments, |b, result, arguments| {
        if b.module.types.int_bits(result).is_none() {
            return Ok(call_library(b, &name, result, arguments));
        }
        let long = call_library(b, &name, TypeId::I64, arguments);
        Ok(b.resize(long, result, true))
    })
}
