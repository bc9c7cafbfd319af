//! The two forms of `callbr`. Up to LLVM 14 its labels are also its last arguments, as block
//! addresses with ordinary constraints. Later they are no arguments, and their constraint is `!i`.

use crate::error::Result;
use crate::translate::catalog::releases;
use crate::translate::dialect::{Capability, Row};
use crate::translate::model::{Call, ConstKind, GlobalId, InlineAsm, TypeId, Value};
use crate::translate::rewrite::Builder;

/// Lowers the current instruction, a `callbr` in `function`.
pub(super) fn lower(b: &mut Builder, function: GlobalId, call: &mut Call) -> Result<()> {
    let (target, inst) = (b.target, b.current());
    let result = b.body[inst].ty;
    let promises_every_edge =
        Capability::CallBrResultOnEveryEdge.releases().contains(target.source);
    target.require_each([
        (true, Capability::CallBr),
        (result != TypeId::VOID && promises_every_edge, Capability::CallBrResultOnEveryEdge),
        (result != TypeId::VOID, Capability::CallBrResult),
    ])?;
    let Some(&ConstKind::InlineAsm(asm)) = b.module.constants.kind_of(b.operand(0)) else {
        return Ok(());
    };
    let has_new_form = b.module.constants.bytes[asm.constraints].contains(&b'!');
    if has_new_form == target.has(Capability::CallBrLabelConstraints) {
        return Ok(());
    }

    let mut arguments = b.body.arguments(inst).to_vec();
    let rest = b.body.operands(inst)[1 + arguments.len()..].to_vec();
    let labels: Vec<_> = rest.iter().filter_map(|operand| operand.as_block()).skip(1).collect();
    for &label in if has_new_form { &labels[..] } else { &[] } {
        arguments.push(b.module.constants.intern(
            TypeId::PTR,
            ConstKind::BlockAddress(label),
            &[function.into()],
        ));
    }
    let is_address = |value: &mut Value| {
        matches!(b.module.constants.kind_of(*value), Some(ConstKind::BlockAddress(_)))
    };
    if !has_new_form && !labels.iter().all(|_| arguments.pop_if(is_address).is_some()) {
        return Err(
            target.refusal("a `callbr` whose labels are not its last arguments", releases!(9, 14))
        );
    }

    let params: Vec<_> = arguments.iter().map(|&argument| b.type_of(argument)).collect();
    call.function_type = b.module.types.function(result, &params, false);
    let label_constraint: &[u8] = if has_new_form { b"X" } else { b"!i" };
    let constraints = with_last_inputs(
        &b.module.constants.bytes[asm.constraints],
        labels.len(),
        label_constraint,
    );
    let constraints = b.module.constants.bytes.intern(&constraints);
    let asm = InlineAsm { function_type: call.function_type, constraints, ..asm };
    let callee = b.module.constants.intern(TypeId::PTR, ConstKind::InlineAsm(asm), &[]);
    b.body.set_operands(inst, &[&[callee], &arguments[..], &rest].concat());
    Ok(())
}

/// Replaces the last `count` constraints before the clobbers.
fn with_last_inputs(constraints: &[u8], count: usize, replacement: &[u8]) -> Vec<u8> {
    let mut all: Vec<&[u8]> = constraints.split(|&byte| byte == b',').collect();
    let inputs = all.iter_mut().rev().skip_while(|constraint| constraint.starts_with(b"~"));
    inputs.take(count).for_each(|constraint| *constraint = replacement);
    all.join(&b',')
}
