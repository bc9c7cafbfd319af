//! Address spaces. libNVVM has five, and casts only to and from the generic one. It lacks the space
//! of a cluster's shared memory, which generic pointers reach too.

use super::space;
use crate::error::{Error, Result};
use crate::translate::dialect::Target;
use crate::translate::model::{CastOp, ConstKind, Module, Op, Type, TypeId, Types};
use crate::translate::passes::retype::{map_types, replace_types};
use crate::translate::rewrite::{Builder, sweep};

const CAST: Op = Op::Cast(CastOp::AddrSpaceCast);

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    make_clusters_generic(module, target)?;
    sweep(module, target, |b| check_casts(b))
}

fn make_clusters_generic(module: &mut Module, target: &Target) -> Result<()> {
    let is_cluster = |types: &Types, ty| types.address_space(ty) == Some(space::CLUSTER);
    if !module.types.ids().any(|ty| is_cluster(&module.types, ty)) {
        return Ok(());
    }
    sweep(module, target, |b| {
        let (inst, types) = (b.current(), &b.module.types);
        let (op, operands) = (b.body[inst].op, b.body.operands(inst));
        let mut all = operands.iter().map(|&it| b.type_of(it)).chain([b.body[inst].ty]);
        let spaces: Vec<_> = all.clone().filter_map(|ty| types.address_space(ty)).collect();
        let is_assembly = op.is_call()
            && matches!(b.module.constants.kind_of(operands[0]), Some(ConstKind::InlineAsm(_)));
        if !all.any(|ty| is_cluster(types, ty)) {
            return Ok(());
        }
        if is_assembly
            || matches!(op, Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr | CastOp::PtrToAddr))
        {
            let construct = "the number of an address in a cluster's shared memory";
            return Err(b.target.refusal_because(construct, "cast it to a generic pointer first"));
        }
        if op == CAST && spaces.contains(&space::GENERIC) {
            b.body[inst].op = Op::Cast(CastOp::BitCast);
        }
        Ok(())
    })?;
    let generic = map_types(module, |types, id| {
        let is_pointer = matches!(types[id], Type::Pointer { .. });
        (is_pointer && is_cluster(types, id)).then_some(TypeId::PTR)
    });
    replace_types(module, &generic)?;
    module.replace_constants(|module, value| {
        let Some(id) = value.as_const() else { return Ok(value) };
        Ok(match (module.constants[id].kind, module.constants.operands(id)) {
            (ConstKind::Expr { op: CAST, .. }, &[from])
                if module.type_of_constant(from) == module.constants[id].ty =>
            {
                from
            }
            _ => value,
        })
    })
}

pub(super) fn check(types: &Types, target: &Target, ty: TypeId) -> Result<()> {
    match types.address_space(ty).filter(|space| !space::ALL.contains(space)) {
        None => Ok(()),
        Some(space) => Err(target
            .refusal_because(&format!("address space {space}"), "libNVVM has 0, 1, 3, 4 and 5")),
    }
}

/// Checks the current instruction and the constants among its operands.
fn check_casts(b: &Builder) -> Result<()> {
    let (inst, module) = (b.current(), &*b.module);
    let mut casts = Vec::new();
    if b.body[inst].op == CAST {
        casts.push([b.type_of(b.operand(0)), b.body[inst].ty]);
    }
    for &(mut value) in b.body.operands(inst) {
        while let Some(id) = value.as_const()
            && let ConstKind::Expr { op, .. } = module.constants[id].kind
        {
            value = module.constants.operands(id)[0];
            casts.extend(
                (op == CAST).then(|| [module.type_of_constant(value), module.constants[id].ty]),
            );
        }
    }
    let spaces = casts
        .into_iter()
        .map(|cast| cast.map(|ty| module.types.address_space(ty).unwrap_or_default()));
    spaces
        .filter(|pair| !pair.contains(&space::GENERIC))
        .try_for_each(|pair| Err(cast_refusal(b.target, pair)))
}

fn cast_refusal(target: &Target, [from, to]: [u32; 2]) -> Error {
    let construct = format!("an `addrspacecast` from address space {from} to {to}");
    target.refusal_because(&construct, "libNVVM casts only to and from the generic space")
}
