//! Maths on `fp128` on x86-64, for which old back ends call the functions of `long double`.

use crate::error::Result;
use crate::translate::catalog::library::IN_C_LIBRARY;
use crate::translate::catalog::{Architecture, Releases, ids, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{BinaryOp, FloatKind, Module, Op, TypeId, Value};
use crate::translate::passes::lower::{IntrinsicCall, call_library, library_expansion};
use crate::translate::rewrite::{Builder, sweep};

const CALLS_ITS_OWN_FUNCTIONS: Releases = releases!(19);

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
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
        let (intrinsic, arguments) = match b.body[inst].op {
            Op::Binary(BinaryOp::FRem) => (None, b.body.operands(inst).to_vec()),
            Op::Call(_) => match b.module.intrinsic(b.operand(0)) {
                Some(intrinsic) => (Some(intrinsic), b.body.arguments(inst).to_vec()),
                None => return Ok(()),
            },
            _ => return Ok(()),
        };
        if !arguments.first().is_some_and(|&first| is_quadruple(b.module, b.type_of(first))) {
            return Ok(());
        }
        let value = match intrinsic {
            None => call(b, "fmod", result, &arguments)?,
            Some(ids::MINNUM) => call(b, "fmin", result, &arguments)?,
            Some(ids::MAXNUM) => call(b, "fmax", result, &arguments)?,
            Some(intrinsic) if IN_C_LIBRARY.contains(&intrinsic) => {
                call(b, intrinsic.name(), result, &arguments)?
            }
            Some(intrinsic) => match library_expansion(intrinsic) {
                Some(expand) => {
                    expand(b, IntrinsicCall { intrinsic, result, arguments: &arguments })?
                }
                None => return Ok(()),
            },
        };
        b.replace(value);
        Ok(())
    })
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
