//! What stood for `addrspacecast` before LLVM 3.4.
//!
//! A `bitcast` crosses address spaces there but keeps the bits, which is right for a CPU and wrong
//! for a GPU. NVPTX has intrinsics that convert the address.

use crate::error::Result;
use crate::translate::catalog::Architecture;
use crate::translate::dialect::{Capability, Row, Target};
use crate::translate::model::{CastOp, ConstKind, Module, Op, TypeId, Value};
use crate::translate::passes::lower::constants::unfold;
use crate::translate::rewrite::{Builder, sweep};

const CAST: Op = Op::Cast(CastOp::AddrSpaceCast);

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    if target.has(Capability::AddrSpaceCast) {
        return Ok(());
    }
    if target.triple.architecture == Architecture::Nvptx {
        return use_intrinsics(module, target);
    }
    sweep(module, target, |b| {
        let inst = b.current();
        if b.body[inst].op == CAST {
            check_same_bits(b.module, target, b.type_of(b.operand(0)), b.body[inst].ty)?;
            b.body[inst].op = Op::Cast(CastOp::BitCast);
        }
        Ok(())
    })?;
    module.replace_constants(|module, value| match cast_operand(module, value) {
        Some(pointer) => {
            let ty = module.type_of_constant(value);
            check_same_bits(module, target, module.type_of_constant(pointer), ty)?;
            Ok(module.const_cast(CastOp::BitCast, pointer, ty))
        }
        None => Ok(value),
    })
}

fn cast_operand(module: &Module, value: Value) -> Option<Value> {
    let id = value.as_const()?;
    matches!(module.constants[id].kind, ConstKind::Expr { op: CAST, .. })
        .then(|| module.constants.operands(id)[0])
}

fn check_same_bits(module: &Module, target: &Target, from: TypeId, to: TypeId) -> Result<()> {
    let [from, to] = [from, to].map(|ty| target.layout.bits(&module.types, ty));
    if from == to && target.triple.architecture != Architecture::AmdGcn {
        return Ok(());
    }
    target.require(Capability::AddrSpaceCast)
}

fn use_intrinsics(module: &mut Module, target: &Target) -> Result<()> {
    let casts = ConstantCasts::find(module);
    module.for_each_body(|module, _, body| {
        unfold(module, body, |value| casts.is_in(value));
        Ok(())
    })?;
    sweep(module, target, |b| {
        let inst = b.body[b.current()];
        if inst.op == CAST {
            let pointer = [b.operand(0)];
            let converted =
                b.lane_by_lane(inst.ty, &pointer, |b, ty, lane| convert(b, lane[0], ty))?;
            b.replace(converted);
        }
        Ok(())
    })?;

    // No call can stand in an initialiser.
    if target.has(Capability::AddrSpaceCastInInitializer) {
        return Ok(());
    }
    for id in module.global_ids() {
        let global = &module.globals[id];
        let Some(initializer) = global.operands().find(|&value| casts.is_in(value)) else {
            continue;
        };
        if global.name().starts_with(b"llvm.") {
            let list = without_conversions(module, initializer);
            module.globals[id].operands_mut().for_each(|operand| *operand = list);
        } else {
            let construct =
                format!("`addrspacecast` in the initialiser of {}", global.display_name());
            return Err(target.refusal(&construct, Capability::AddrSpaceCast.releases()));
        }
    }
    Ok(())
}

/// A list such as `llvm.used` only names globals, so a `bitcast` serves.
fn without_conversions(module: &mut Module, list: Value) -> Value {
    let mut members =
        list.as_const().map_or(Vec::new(), |id| module.constants.operands(id).to_vec());
    for member in &mut members {
        if let Some(pointer) = cast_operand(module, *member) {
            *member = module.const_cast(CastOp::BitCast, pointer, module.type_of_constant(*member));
        }
    }
    module.aggregate(module.type_of_constant(list), &members)
}

fn convert(b: &mut Builder, pointer: Value, ty: TypeId) -> Result<Value> {
    let [from, to] =
        [b.type_of(pointer), ty].map(|ty| b.module.types.address_space(ty).unwrap_or(0));
    if from != 0 && to != 0 {
        let generic = convert(b, pointer, TypeId::PTR)?;
        return convert(b, generic, ty);
    }
    let name = |space| match space {
        0 => Ok("gen"),
        1 => Ok("global"),
        3 => Ok("shared"),
        4 => Ok("constant"),
        5 => Ok("local"),
        _ => Err(b.target.refusal(
            &format!("a cast of address space {space}"),
            Capability::AddrSpaceCast.releases(),
        )),
    };
    let intrinsic = format!("llvm.nvvm.ptr.{}.to.{}", name(from)?, name(to)?);
    let overloads = [ty, b.type_of(pointer)];
    Ok(b.call_overloaded(intrinsic, &overloads, ty, &[pointer]))
}

/// Whether each constant is or contains an `addrspacecast`.
struct ConstantCasts(Vec<bool>);

impl ConstantCasts {
    fn find(module: &Module) -> Self {
        let mut casts = Self(Vec::with_capacity(module.constants.len()));
        for id in module.constants.ids() {
            let within = module.constants.operands(id).iter().any(|&operand| casts.is_in(operand));
            casts.0.push(within || cast_operand(module, id.into()).is_some());
        }
        casts
    }

    fn is_in(&self, value: Value) -> bool {
        value.as_const().is_some_and(|id| self.0.get(id.index()) == Some(&true))
    }
}
