//! Rewrites the instructions that LLVM 14 has but the SPIR-V translator cannot take.

use crate::error::Result;
use crate::translate::model::{BinaryOp, CastOp, ConstKind, Op, Predicate, Type, TypeId, Value};
use crate::translate::rewrite::{Builder, Editor, Losses};

pub(crate) fn rewrite(b: &mut Builder, losses: &mut Losses) -> Result<()> {
    let inst = b.current();
    let ty = b.body[inst].ty;
    match b.body[inst].op {
        Op::Freeze => remove_freeze(b, ty),
        Op::Select if b.lanes(ty).is_some() => spread_condition(b, ty),
        Op::Select if b.module.types.is_aggregate(ty) => {
            let [condition, if_true, if_false] = [0, 1, 2].map(|index| b.operand(index));
            let chosen = b.only_if(condition, if_false, |_| if_true);
            b.replace(chosen);
        }
        Op::Cast(CastOp::BitCast) => convert_mask(b, ty),
        Op::Cmp(predicate @ (Predicate::FFalse | Predicate::FTrue)) => {
            let outcome = b.module.int(ty, (predicate == Predicate::FTrue).into());
            b.replace(outcome);
        }
        Op::Br | Op::CondBr | Op::Switch => drop_loop_hints(b, losses),
        _ => {}
    }
    Ok(())
}

/// The translator turns them into an `OpLoopMerge`, and puts that where it is not valid.
fn drop_loop_hints(editor: &mut Editor, losses: &mut Losses) {
    let (inst, kind) = (editor.current(), editor.module.metadata.kinds.find(b"llvm.loop"));
    editor.body.retain_attachments(inst, |attachment| {
        let is_hint = Some(attachment.kind) == kind;
        losses.add_named("metadata `llvm.loop`", is_hint.into());
        !is_hint
    });
}

/// SPIR-V has no poison, so only a value that is plainly undefined needs fixing.
fn remove_freeze(editor: &mut Editor, ty: TypeId) {
    let value = match editor.module.constants.kind_of(editor.operand(0)) {
        Some(ConstKind::Undef | ConstKind::Poison) => editor.module.null(ty),
        _ => editor.operand(0),
    };
    editor.replace(value);
}

/// A `select` of vectors needs a condition for each lane.
fn spread_condition(editor: &mut Editor, ty: TypeId) {
    let condition = editor.operand(0);
    if editor.type_of(condition) == TypeId::I1 {
        let mask = build_mask(editor, ty, |_, _| condition);
        let inst = editor.current();
        editor.body.operands_mut(inst)[0] = mask;
    }
}

/// A vector of booleans with as many lanes as `like`.
fn build_mask(
    editor: &mut Editor,
    like: TypeId,
    mut lane: impl FnMut(&mut Editor, u32) -> Value,
) -> Value {
    let ty = editor.module.types.with_scalar(like, TypeId::I1);
    let blank = editor.module.null(ty);
    (0..editor.module.types.lanes(ty).unwrap_or(0)).fold(blank, |mask, index| {
        let truth = lane(editor, index);
        editor.insert_element(mask, truth, index)
    })
}

/// Booleans have no bits in SPIR-V, so a cast between a mask and an integer goes lane by lane.
fn convert_mask(editor: &mut Editor, to: TypeId) {
    let value = editor.operand(0);
    let from = editor.type_of(value);
    let types = &editor.module.types;
    let converted = match (&types[from], &types[to]) {
        (&Type::Vector { element: TypeId::I1, len, .. }, Type::Int(_)) => {
            let zero = editor.module.null(to);
            (0..len).fold(zero, |bits, lane| {
                let (truth, bit) = (
                    editor.extract_element(value, lane),
                    editor.module.int(to, 1 << (lane % i128::BITS)),
                );
                let bit = editor.select(truth, bit, zero);
                editor.binary(BinaryOp::Or, bits, bit)
            })
        }
        (Type::Int(_), Type::Vector { element: TypeId::I1, .. }) => {
            build_mask(editor, to, |editor, lane| {
                let (bit, zero) =
                    (editor.module.int(from, 1 << (lane % i128::BITS)), editor.module.null(from));
                let bit = editor.binary(BinaryOp::And, value, bit);
                editor.cmp(Predicate::Ne, bit, zero)
            })
        }
        _ => return,
    };
    editor.replace(converted);
}
