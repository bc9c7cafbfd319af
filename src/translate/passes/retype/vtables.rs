//! Recognises the accesses to an object's vtable pointer, which say nothing about its class.

use crate::translate::model::{Body, ConstKind, FastSet, InstId, Module, Op, Value};

/// The loads that fetch an object's vtable for a virtual call.
pub(super) fn vtable_loads(body: &Body) -> FastSet<InstId> {
    let first_operand = |inst: InstId| body.operands(inst)[0];
    let as_load = |value: Value| value.as_inst().filter(|&it| matches!(body[it].op, Op::Load(_)));
    let vtable_load = |call: InstId| {
        let entry = first_operand(as_load(first_operand(call))?);
        let gep = entry.as_inst().filter(|&it| matches!(body[it].op, Op::Gep { .. }));
        let load = as_load(gep.map_or(entry, first_operand))?;
        // `this` comes second where the result is returned in memory.
        body.arguments(call).iter().take(2).any(|&it| it == first_operand(load)).then_some(load)
    };
    body.find_calls(|_| true).filter_map(vtable_load).collect()
}

/// Whether the value is the constant address within a vtable that a constructor stores.
pub(super) fn is_vtable_address(module: &Module, value: Value) -> bool {
    let Some(id) = value.as_const() else { return false };
    let is_gep = matches!(module.constants[id].kind, ConstKind::Expr { op: Op::Gep { .. }, .. });
    let base = || module.constants.operands(id)[0].as_global();
    is_gep && base().is_some_and(|id| module.globals[id].name().starts_with(b"_ZTV"))
}
