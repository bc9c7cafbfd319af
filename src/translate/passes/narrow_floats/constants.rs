//! Makes each `bfloat` constant from its bits. AArch64's back end selects no such constant before 17.

use crate::translate::model::{
    Body, CastOp, ConstKind, FastMap, FloatKind, Module, Op, Type, TypeId, Types, Value,
};
use crate::translate::rewrite::Editor;

/// Computes them at the function's start, where they dominate every use, those of phis too.
pub(super) fn compute(module: &mut Module, body: &mut Body) {
    let real_uses = body.inst_ids().filter(|&inst| !matches!(body[inst].op, Op::Debug(_)));
    let operands = real_uses.flat_map(|inst| body.operands(inst)).copied();
    let wanted: Vec<_> = operands.filter(|&operand| has_bfloat(module, operand)).collect();
    if wanted.is_empty() {
        return;
    }
    let mut editor = Editor::new(module, body);
    editor.advance();
    let mut computed = FastMap::<Value, Value>::default();
    for constant in wanted {
        computed.entry(constant).or_insert_with(|| from_bits(&mut editor, constant));
    }
    while editor.advance().is_some() {}
    body.map_operands(|operand| *computed.get(&operand).unwrap_or(&operand));
}

fn has_bfloat(module: &Module, value: Value) -> bool {
    let is_defined = |kind: &ConstKind| !matches!(kind, ConstKind::Undef | ConstKind::Poison);
    module.constants.kind_of(value).is_some_and(is_defined)
        && contains_bfloat(&module.types, module.type_of_constant(value))
}

fn contains_bfloat(types: &Types, ty: TypeId) -> bool {
    match &types[ty] {
        Type::Float(kind) => *kind == FloatKind::BFloat,
        Type::Vector { scalable: true, .. } => false,
        outer @ (Type::Vector { .. } | Type::Array { .. } | Type::Struct(_)) => {
            outer.parts().any(|part| contains_bfloat(types, part))
        }
        _ => false,
    }
}

fn from_bits(editor: &mut Editor, constant: Value) -> Value {
    if !has_bfloat(editor.module, constant) {
        return constant;
    }
    let ty = editor.type_of(constant);
    if !editor.module.types.is_aggregate(ty) {
        // The host's reader folds the expression, and keeps the instruction.
        let integer = editor.module.types.with_scalar(ty, TypeId::I16);
        let bits = editor.module.const_cast(CastOp::BitCast, constant, integer);
        return editor.cast(CastOp::BitCast, bits, ty);
    }
    let mut whole = editor.module.undef(ty);
    for index in 0..editor.module.types.member_count(ty).unwrap_or(0) {
        let Some(member) = editor.module.const_member(constant, index) else { return constant };
        let member = from_bits(editor, member);
        whole = editor.insert_value(whole, member, &[index as u32]);
    }
    whole
}
