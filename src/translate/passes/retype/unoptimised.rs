//! Recognises code as a front end writes it, where each instruction still states a source type.

use crate::translate::catalog::AttrKind;
use crate::translate::model::{AttrListId, AttrSlot, Body, InstId, Module, Op};

/// Whether the function is `optnone`, or starts by moving most of its arguments to stack slots.
pub(super) fn is_unoptimised(module: &Module, attributes: AttrListId, body: &Body) -> bool {
    if module.attributes.find(attributes, AttrSlot::Function, AttrKind::OptNone).is_some() {
        return true;
    }
    let entry = body.layout.first().map_or(&[][..], |&entry| body.insts_of(entry));
    let code = entry.iter().filter(|&&it| !matches!(body[it].op, Op::Alloca { .. } | Op::Debug(_)));
    // An argument may be widened first, or described by a call afterwards.
    let start = code.take(2 * body.args.len());
    2 * start.filter(|&&inst| spills_argument(module, body, inst)).count() > body.args.len()
}

fn spills_argument(module: &Module, body: &Body, inst: InstId) -> bool {
    let (Op::Store(_), &[slot, value]) = (body[inst].op, body.operands(inst)) else { return false };
    let ty = module.type_of(body, value);
    let holds_it =
        |slot: InstId| matches!(body[slot].op, Op::Alloca { allocated, .. } if allocated == ty);
    value.as_arg().is_some() && slot.as_inst().is_some_and(holds_it)
}
