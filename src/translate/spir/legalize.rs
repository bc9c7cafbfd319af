//! Rewrites the instructions that LLVM 14 has but the SPIR-V translator cannot take.

use super::{refusal, widths};
use crate::Result;
use crate::translate::model::{
    BinaryOp, Body, CastOp, ConstKind, Editor, Module, Op, Predicate, Type, TypeId, Value,
};

const VECTOR_LENGTHS: [u32; 5] = [2, 3, 4, 8, 16];

pub(crate) fn legalize(module: &mut Module) -> Result<()> {
    module.for_each_body(|module, id, body| {
        let in_function = format!("in {}", module.globals[id].display_name());
        rewrite(module, body)
            .and_then(|()| widths::widen(module, body))
            .map_err(|error| error.context(in_function))
    })
}

fn rewrite(module: &mut Module, body: &mut Body) -> Result<()> {
    let mut editor = Editor::new(module, body);
    while let Some(inst) = editor.advance() {
        let ty = editor.body[inst].ty;
        let lanes = editor.module.types.lanes(ty);
        if lanes.is_some_and(|lanes| !VECTOR_LENGTHS.contains(&lanes)) {
            return Err(refusal(&format!("the vector type `{}`", editor.module.types.display(ty))));
        }
        match editor.body[inst].op {
            Op::Freeze => remove_freeze(&mut editor, ty),
            Op::Alloca { allocated, .. } => fold_count_into_type(&mut editor, allocated)?,
            Op::Select if lanes.is_some() => spread_condition(&mut editor, ty),
            Op::Cast(CastOp::BitCast) => convert_mask(&mut editor, ty),
            _ => {}
        }
    }
    Ok(())
}

/// SPIR-V has no poison, so only a value that is plainly undefined needs fixing.
fn remove_freeze(editor: &mut Editor, ty: TypeId) {
    let value = match editor.module.constants.kind_of(editor.operand(0)) {
        Some(ConstKind::Undef | ConstKind::Poison) => editor.module.null(ty),
        _ => editor.operand(0),
    };
    editor.replace(value);
}

/// `alloca T, N` becomes `alloca [N x T]`.
fn fold_count_into_type(editor: &mut Editor, allocated: TypeId) -> Result<()> {
    let count = editor.module.constants.as_u64(editor.operand(0));
    let count = count.ok_or_else(|| refusal("an `alloca` of variable size"))?;
    if count != 1 {
        let (inst, array) = (editor.current(), editor.module.types.array(allocated, count.max(1)));
        editor.body[inst].op.explicit_type_mut().into_iter().for_each(|ty| *ty = array);
        editor.body.operands_mut(inst)[0] = editor.module.int(TypeId::I32, 1);
    }
    Ok(())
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
                let (bit, zero) = (editor.module.int(from, 1 << lane), editor.module.null(from));
                let bit = editor.binary(BinaryOp::And, value, bit);
                editor.cmp(Predicate::Ne, bit, zero)
            })
        }
        _ => return,
    };
    editor.replace(converted);
}
