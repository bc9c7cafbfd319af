//! Integers of odd widths, which the optimiser makes of narrow switches and closed-form loops.
//! Each is kept in the next width that SPIR-V has, with zeros above its own bits.

use super::refusal;
use crate::error::Result;
use crate::translate::catalog::{Intrinsic, ids};
use crate::translate::dialect::Target;
use crate::translate::model::{
    BinaryOp, Body, CastOp, ConstKind, FastMap, Flags, Module, Op, Predicate, TypeId, Types, Value,
};
use crate::translate::passes::lower::IntrinsicCall;
use crate::translate::rewrite::{Editor, sweep};

const WIDTHS: [u32; 5] = [1, 8, 16, 32, 64];

/// The width of an integer, or of a vector's integers, if SPIR-V lacks it.
pub(super) fn odd_width(types: &Types, ty: TypeId) -> Option<u32> {
    types.int_bits(types.scalar(ty)).filter(|bits| !WIDTHS.contains(bits))
}

/// The intrinsics that the optimiser uses on odd widths, and that the translator has for others.
const EXPANDED: [Intrinsic; 8] =
    [ids::ABS, ids::CTPOP, ids::FSHL, ids::FSHR, ids::SMAX, ids::SMIN, ids::UMAX, ids::UMIN];

/// Turns those intrinsics into instructions, which can be widened.
pub(crate) fn expand_intrinsics(module: &mut Module, target: &Target) -> Result<()> {
    let mut odd = FastMap::default();
    for (id, global) in module.live_globals() {
        let intrinsic = global.intrinsic().filter(|intrinsic| EXPANDED.contains(intrinsic));
        let result = module.types.as_function(global.value_type).map(|function| function.result);
        if result.is_some_and(|ty| odd_width(&module.types, ty).is_some()) {
            odd.extend(intrinsic.map(|intrinsic| (id, intrinsic)));
        }
    }
    odd.keys().for_each(|&id| module.remove_global(id));
    sweep(module, target, |b| {
        let inst = b.current();
        let callee = b.body.call(inst).and_then(|_| b.operand(0).as_global());
        let Some(&intrinsic) = callee.and_then(|callee| odd.get(&callee)) else { return Ok(()) };
        let (result, arguments) = (b.body[inst].ty, &b.body.arguments(inst).to_vec());
        let value = match (intrinsic, &arguments[..]) {
            (ids::CTPOP, &[bits]) => {
                let wide = wide_type(&mut b.module.types, result)?;
                let bits = b.resize(bits, wide, false);
                let count = b.apply(intrinsic, &[bits])?;
                b.resize(count, result, false)
            }
            _ => b.expand(IntrinsicCall { intrinsic, result, arguments })?,
        };
        b.replace(value);
        Ok(())
    })
}

/// The odd widths that an instruction had before any was changed.
#[derive(Clone, Copy, Default)]
struct Odd {
    result: Option<u32>,
    operand: Option<u32>,
}

pub(crate) fn widen(module: &mut Module, body: &mut Body) -> Result<()> {
    let mut odd = vec![Odd::default(); body.insts.len()];
    for inst in body.inst_ids().filter(|&inst| !matches!(body[inst].op, Op::Debug(_))) {
        let mut operands = body.operands(inst).iter().map(|&value| module.type_of(body, value));
        let operand = operands.find_map(|ty| odd_width(&module.types, ty));
        odd[inst.index()] = Odd { result: odd_width(&module.types, body[inst].ty), operand };
    }
    let mut first_types = body.args.iter().map(|arg| arg.ty);
    if let Some(bits) = first_types.find_map(|ty| odd_width(&module.types, ty)) {
        return Err(refusal(&format!("a parameter of type `i{bits}`")));
    }
    // Types change first, since a use may be visited before its definition.
    for (inst, odd) in body.insts.items_mut().iter_mut().zip(&odd) {
        if odd.result.is_some() {
            inst.ty = wide_type(&mut module.types, inst.ty)?;
        }
    }
    let mut editor = Editor::new(module, body);
    while let Some(inst) = editor.advance() {
        let odd = odd[inst.index()];
        if let Some(bits) = odd.result.or(odd.operand) {
            widen_instruction(&mut editor, odd, bits)?;
        }
    }
    Ok(())
}

pub(super) fn wide_type(types: &mut Types, ty: TypeId) -> Result<TypeId> {
    let Some(bits) = odd_width(types, ty) else { return Ok(ty) };
    let wide = WIDTHS.into_iter().find(|&wide| wide > bits);
    let scalar = types.int(wide.ok_or_else(|| refusal(&format!("the type `i{bits}`")))?);
    Ok(types.with_scalar(ty, scalar))
}

fn wide_constant(module: &mut Module, value: Value) -> Result<Value> {
    let ty = module.type_of_constant(value);
    let wide = wide_type(&mut module.types, ty)?;
    match value.as_const().filter(|_| wide != ty).map(|id| (id, module.constants[id].kind)) {
        None => Ok(value),
        Some((_, ConstKind::Int(bits))) => Ok(module.int(wide, bits.into())),
        Some((_, ConstKind::Null | ConstKind::Undef | ConstKind::Poison)) => Ok(module.null(wide)),
        Some((id, ConstKind::Aggregate)) => {
            let mut lanes = module.constants.operands(id).to_vec();
            for lane in &mut lanes {
                *lane = wide_constant(module, *lane)?;
            }
            Ok(module.aggregate(wide, &lanes))
        }
        Some(_) => {
            Err(refusal(&format!("a constant expression of type `{}`", module.types.display(ty))))
        }
    }
}

fn widen_instruction(editor: &mut Editor, odd: Odd, bits: u32) -> Result<()> {
    use {BinaryOp::*, CastOp::*, Predicate::*};
    let inst = editor.current();
    let op = editor.body[inst].op;
    let signed_operands = match op {
        Op::Binary(SDiv | SRem) | Op::Cmp(Sgt | Sge | Slt | Sle) => 2,
        Op::Binary(AShr) | Op::Cast(SExt | SiToFp) => 1,
        Op::Binary(_) | Op::Cmp(_) | Op::Phi | Op::Select | Op::Switch => 0,
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => 0,
        Op::Cast(cast) if cast != BitCast => 0,
        _ => return Err(refusal(&format!("`{}` with the type `i{bits}`", op.name()))),
    };
    for index in 0..editor.body.operands(inst).len() {
        let operand = editor.operand(index);
        let mut operand = wide_constant(editor.module, operand)?;
        if let Some(bits) = odd.operand.filter(|_| index < signed_operands) {
            operand = extend_sign(editor, operand, bits);
        }
        editor.body.operands_mut(inst)[index] = operand;
    }
    if matches!(op, Op::Binary(_) | Op::Cast(_)) {
        let ty = editor.body[inst].ty;
        editor.body[inst].flags = Flags::NONE;
        let is_idle = matches!(op, Op::Cast(_)) && editor.type_of(editor.operand(0)) == ty;
        let mut result = if is_idle { editor.operand(0) } else { editor.emit_copy().into() };
        if let Some(bits) = odd.result {
            let mask = editor.module.int(ty, (1 << bits) - 1);
            result = editor.binary(And, result, mask);
        }
        editor.replace(result);
    }
    Ok(())
}

/// Copies the highest of a value's low `bits` bits into those above.
fn extend_sign(editor: &mut Editor, value: Value, bits: u32) -> Value {
    let ty = editor.type_of(value);
    let sign = editor.module.int(ty, 1 << (bits - 1));
    let flipped = editor.binary(BinaryOp::Xor, value, sign);
    editor.binary(BinaryOp::Sub, flipped, sign)
}
