//! Maths on floats wider than `double`, for which old back ends call the library wrongly: on x86-64
//! the functions of `long double` for `fp128`, on Windows with `long double` by value, and on
//! WebAssembly with the wrong signature.

use crate::error::Result;
use crate::translate::catalog::library::IN_C_LIBRARY;
use crate::translate::catalog::{Architecture, Releases, ids, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{BinaryOp, FloatKind, Module, Op, TypeId, Value};
use crate::translate::passes::lower::{IntrinsicCall, call_library, library_expansion};
use crate::translate::rewrite::{Builder, sweep};

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    if target.triple.architecture == Architecture::Wasm {
        return call_directly(module, target, FloatKind::Fp128, "l", releases!(14));
    }
    if target.triple.architecture != Architecture::X86_64 {
        return Ok(());
    }
    if !target.triple.long_double_is_fp128() {
        call_directly(module, target, FloatKind::Fp128, "f128", releases!(19))?;
    }
    if target.triple.is_windows() {
        call_directly(module, target, FloatKind::X86Fp80, "l", releases!(7))?;
    }
    Ok(())
}

/// `suffix` ends the names of the functions for `kind`, which the releases `right` call rightly.
fn call_directly(
    module: &mut Module,
    target: &Target,
    kind: FloatKind,
    suffix: &str,
    right: Releases,
) -> Result<()> {
    let is_such =
        |module: &Module, ty| module.types.float_kind(module.types.scalar(ty)) == Some(kind);
    if !target.falls_short_of(right) || !module.types.ids().any(|ty| is_such(module, ty)) {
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
        if !arguments.first().is_some_and(|&first| is_such(b.module, b.type_of(first))) {
            return Ok(());
        }
        let call = |b: &mut Builder, name: &str, result, arguments: &[Value]| {
            call_by_lane(b, &format!("{name}{suffix}"), result, arguments)
        };
        let value = match intrinsic {
            Some(ids::POWI) if kind == FloatKind::X86Fp80 => {
                call_by_lane(b, "__powixf2", result, &arguments)?
            }
            None => call(b, "fmod", result, &arguments)?,
            Some(ids::POWI) => call_by_lane(b, "__powitf2", result, &arguments)?,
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

fn call_by_lane(b: &mut Builder, name: &str, result: TypeId, arguments: &[Value]) -> Result<Value> {
    b.lane_by_lane(result, arguments, |b, result, arguments| {
        if b.module.types.int_bits(result).is_none() {
            return Ok(call_library(b, name, result, arguments));
        }
        let is_pointer_wide =
            !name.starts_with("ll") && b.target.triple.architecture == Architecture::Wasm;
        let ty = if is_pointer_wide { b.int_type_for(TypeId::PTR) } else { TypeId::I64 };
        let long = call_library(b, name, ty, arguments);
        Ok(b.resize(long, result, true))
    })
}
