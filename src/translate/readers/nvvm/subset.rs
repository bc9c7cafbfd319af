//! The types, instructions and attributes of its LLVM release that libNVVM does not take.

use super::spaces;
use super::symbols::needed_globals;
use crate::error::Result;
use crate::translate::catalog::{AttrKind, LossClass};
use crate::translate::dialect::{Capability, Row, Target};
use crate::translate::model::{
    AttrListId, AttrSlot, Attribute, BinaryOp, CastOp, FastMap, Module, Op, TypeId,
};
use crate::translate::rewrite::{Builder, Losses, sweep};

const NOT_IN_LEGACY: &str = "the oldest NVVM dialect that has it is nvvm-1";

pub(crate) fn check(module: &mut Module, target: &Target) -> Result<()> {
    if !target.has(Capability::VariadicFunctions) {
        remove_variadic_functions(module, target)?;
    }
    sweep(module, target, |b| {
        let inst = b.current();
        let operands = b.body.operands(inst).iter().map(|&operand| b.type_of(operand));
        if !matches!(b.body[inst].op, Op::Debug(_)) {
            operands.chain([b.body[inst].ty]).try_for_each(|ty| check_type(b, ty))?;
        }
        check_width(b)?;
        check_capabilities(b)
    })
}

/// CUDA 9.2 refuses even a declaration that nothing uses, such as that of a dropped personality.
fn remove_variadic_functions(module: &mut Module, target: &Target) -> Result<()> {
    let needed = needed_globals(module);
    for id in module.global_ids() {
        let global = &module.globals[id];
        if module.types.as_function(global.value_type).is_some_and(|ty| ty.variadic) {
            if needed[id.index()] {
                let construct = format!("the variadic function {}", global.display_name());
                return Err(target.refusal_because(&construct, NOT_IN_LEGACY));
            }
            module.remove_global(id);
        }
    }
    Ok(())
}

fn check_type(b: &Builder, ty: TypeId) -> Result<()> {
    let types = &b.module.types;
    spaces::check(types, b.target, ty)?;
    if types.float_kind(types.scalar(ty)).is_none_or(|kind| kind.bits() <= u64::BITS) {
        return Ok(());
    }
    Err(b.target.refusal_because(&format!("the type `{}`", types.display(ty)), "libNVVM lacks it"))
}

/// Above 64 bits, libNVVM divides and converts through a library, and crashes where that has no
/// function. Widening would not help, since its optimiser narrows again.
fn check_width(b: &Builder) -> Result<()> {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    use CastOp::{FpToSi, FpToUi, SiToFp, UiToFp};
    let inst = b.body[b.current()];
    let (what, integer) = match inst.op {
        Op::Binary(UDiv | SDiv | URem | SRem) => ("division of", inst.ty),
        Op::Cast(FpToSi | FpToUi) => ("a conversion to", inst.ty),
        Op::Cast(SiToFp | UiToFp) => ("a conversion from", b.type_of(b.operand(0))),
        _ => return Ok(()),
    };
    let bits = b.type_bits(integer);
    let reason = match bits {
        ..=u64::BITS => return Ok(()),
        u128::BITS if !b.target.has(Capability::Int128Division) => NOT_IN_LEGACY,
        u128::BITS => return Ok(()),
        _ => "above 64 bits, libNVVM has it for `i128` only",
    };
    Err(b.target.refusal_because(&format!("{what} `i{bits}`"), reason))
}

fn check_capabilities(b: &Builder) -> Result<()> {
    let inst = b.body[b.current()];
    let needed = match inst.op {
        Op::Alloca { .. } if !b.operand(0).is_constant() => Capability::DynamicAlloca,
        Op::VaArg => Capability::VariadicFunctions,
        Op::Binary(BinaryOp::Mul) if b.type_bits(inst.ty) > u128::BITS => Capability::WideProducts,
        _ => return Ok(()),
    };
    if b.target.has(needed) {
        return Ok(());
    }
    let construct = if inst.op == Op::VaArg { "`va_arg`" } else { needed.description() };
    Err(b.target.refusal_because(construct, NOT_IN_LEGACY))
}

fn is_taken(slot: AttrSlot, attribute: &Attribute) -> bool {
    use AttrKind::*;
    match (attribute, attribute.kind()) {
        // The caller of libNVVM names the GPU.
        (Attribute::String { key, .. }, _) => {
            !matches!(&key[..], b"target-cpu" | b"target-features")
        }
        // Its optimiser adds `readnone` beside this, and its verifier then objects.
        (_, Some(WriteOnly)) => false,
        (_, Some(kind)) if slot == AttrSlot::Function => matches!(
            kind,
            AlwaysInline
                | ArgMemOnly
                | Cold
                | Convergent
                | InlineHint
                | MinSize
                | NoDuplicate
                | NoInline
                | NoRecurse
                | NoReturn
                | NoUnwind
                | OptNone
                | OptSize
                | ReadNone
                | ReadOnly
                | Speculatable
                | StrictFp
        ),
        _ => true,
    }
}

pub(crate) fn drop_attributes(module: &mut Module, losses: &mut Losses) {
    let Module { attributes, globals, .. } = module;
    // For each list: what is left of it, what is not, and how often it is used.
    let mut outcomes: FastMap<AttrListId, (AttrListId, Vec<Attribute>, u64)> = FastMap::default();
    let mut filter = |list: &mut AttrListId| {
        let (kept, _, uses) = outcomes.entry(*list).or_insert_with(|| {
            let mut dropped = Vec::new();
            let kept = attributes.edit_all(*list, |slot, set| {
                dropped.extend(set.extract_if(.., |attribute| !is_taken(slot, attribute)));
            });
            (kept, dropped, 0)
        });
        *list = *kept;
        *uses += 1;
    };
    let live = globals.items_mut().iter_mut().filter(|global| !global.is_removed());
    for function in live.filter_map(|global| global.as_function_mut()) {
        filter(&mut function.attributes);
        let Some(body) = &mut function.body else { continue };
        for inst in body.inst_ids().collect::<Vec<_>>() {
            body.call_mut(inst).into_iter().for_each(|call| filter(&mut call.attributes));
        }
    }
    for (_, dropped, uses) in outcomes.into_values() {
        for attribute in dropped {
            let class = attribute.kind().map_or(LossClass::Hint, AttrKind::class);
            losses.add_named_as(class, format!("attribute `{}`", name_of(attribute)), uses);
        }
    }
}

fn name_of(attribute: Attribute) -> String {
    match (&attribute, attribute.kind()) {
        (Attribute::String { key, .. }, _) => format!("\"{}\"", key.escape_ascii()),
        (_, kind) => kind.map_or("", AttrKind::name).to_owned(),
    }
}
