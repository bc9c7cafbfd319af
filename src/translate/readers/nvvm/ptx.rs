//! Calls that stand for single PTX instructions: libNVVM's own intrinsics, and inline assembly
//! where its releases have none in common.

use super::space;
use crate::error::{Result, fail};
use crate::translate::catalog::{AttrKind, AttrPlaces};
use crate::translate::model::{
    AttrListId, AttrSlot, Attribute, Call, CastOp, Op, Predicate, TypeId, Value,
};
use crate::translate::rewrite::Builder;

/// Calls `llvm.nvvm.NAME`. libNVVM knows the attributes of its own intrinsics.
pub(super) fn intrinsic(b: &mut Builder, name: &str, result: TypeId, arguments: &[Value]) -> Value {
    b.call_named(format!("llvm.nvvm.{name}"), result, arguments)
}

#[derive(Clone, Copy)]
struct Manner {
    /// Whether an integer constant stands in the text itself.
    has_immediates: bool,
    /// Whether it touches memory or other threads.
    is_ordered: bool,
}

/// Inline PTX that nothing is moved across. `$0` and so on are the parts of the result, and the
/// arguments follow.
pub(super) fn inline(
    b: &mut Builder,
    text: &str,
    result: TypeId,
    arguments: &[Value],
) -> Result<Value> {
    let manner = Manner { has_immediates: true, is_ordered: true };
    if result != TypeId::I1 {
        return emit(b, text, result, arguments, manner);
    }
    // No constraint names a predicate.
    let text = format!("{{ .reg .pred p; {} selp.u32 $0, 1, 0, p; }}", text.replace("$0", "p"));
    let word = emit(b, &text, TypeId::I32, arguments, manner)?;
    Ok(b.cmp_int(Predicate::Ne, word, 0))
}

/// As [`inline`], for an instruction that takes no immediate.
pub(super) fn inline_on_registers(
    b: &mut Builder,
    text: &str,
    result: TypeId,
    arguments: &[Value],
) -> Result<Value> {
    emit(b, text, result, arguments, Manner { has_immediates: false, is_ordered: true })
}

/// As [`inline_on_registers`], for one whose result follows from its arguments alone.
pub(super) fn inline_function(
    b: &mut Builder,
    text: &str,
    result: TypeId,
    arguments: &[Value],
) -> Result<Value> {
    emit(b, text, result, arguments, Manner { has_immediates: false, is_ordered: false })
}

/// The suffix for where `pointer` points. It becomes generic if there is none.
pub(super) fn state_space(b: &mut Builder, pointer: &mut Value) -> &'static str {
    match b.module.types.address_space(b.type_of(*pointer)) {
        Some(space::GLOBAL) => ".global",
        Some(space::SHARED) => ".shared",
        Some(space::GENERIC) | None => "",
        Some(_) => {
            *pointer = b.cast(CastOp::AddrSpaceCast, *pointer, TypeId::PTR);
            ""
        }
    }
}

/// The parts of a result.
pub(super) fn outputs(b: &Builder, result: TypeId) -> Vec<TypeId> {
    match b.module.types.as_struct(result) {
        Some(record) => record.fields.to_vec(),
        None => Vec::from_iter((result != TypeId::VOID).then_some(result)),
    }
}

fn emit(
    b: &mut Builder,
    text: &str,
    result: TypeId,
    arguments: &[Value],
    manner: Manner,
) -> Result<Value> {
    let outputs = outputs(b, result);
    let (mut constraints, mut held, mut inputs) = (Vec::new(), Vec::new(), Vec::new());
    for &output in &outputs {
        let (constraint, ty) = register(b, output)?;
        constraints.push(format!("={constraint}"));
        held.push(ty);
    }
    for &argument in arguments {
        let (constraint, ty) = register(b, b.type_of(argument))?;
        let is_immediate = manner.has_immediates && b.module.constants.as_u64(argument).is_some();
        constraints.push(if is_immediate { 'n' } else { constraint }.to_string());
        inputs.push(b.reinterpret(argument, ty));
    }
    constraints.extend(manner.is_ordered.then(|| "~{memory}".to_owned()));

    let returned = match held[..] {
        [] => TypeId::VOID,
        [one] => one,
        _ => b.module.types.literal_struct(&held, false),
    };
    let value = call(b, [text, &constraints.join(",")], returned, &inputs, manner.is_ordered);
    if returned == result {
        return Ok(value);
    }
    let part = |(at, &ty): (u32, &TypeId)| {
        let part = if held.len() == 1 { value } else { b.extract_value(value, &[at]) };
        b.reinterpret(part, ty)
    };
    let parts: Vec<_> = (0..).zip(&outputs).map(part).collect();
    Ok(if outputs == [result] { parts[0] } else { b.record(result, &parts) })
}

fn call(
    b: &mut Builder,
    [text, constraints]: [&str; 2],
    result: TypeId,
    arguments: &[Value],
    is_ordered: bool,
) -> Value {
    let params: Vec<_> = arguments.iter().map(|&argument| b.type_of(argument)).collect();
    let function_type = b.module.types.function(result, &params, false);
    let callee =
        b.module.inline_asm(function_type, text.as_bytes(), constraints.as_bytes(), is_ordered);
    let effect = match is_ordered {
        true => Some(AttrKind::Convergent)
            .filter(|kind| b.target.within(kind.releases(AttrPlaces::FUNCTION))),
        false => Some(AttrKind::ReadNone),
    };
    let attributes = b.module.attributes.edit(AttrListId::EMPTY, AttrSlot::Function, |set| {
        set.extend([AttrKind::NoUnwind].into_iter().chain(effect).map(Attribute::Flag));
    });
    let call = Call { attributes, ..Call::new(function_type) };
    b.emit_call(call, result, &[&[callee], arguments].concat())
}

/// The constraint for a register that holds a `ty`, and the type that it holds it as.
fn register(b: &Builder, ty: TypeId) -> Result<(char, TypeId)> {
    let types = &b.module.types;
    let bits = (!types.is_aggregate(ty)).then(|| b.target.layout.bits(types, ty));
    Ok(match (ty, bits) {
        (TypeId::FLOAT, _) => ('f', ty),
        (TypeId::DOUBLE, _) => ('d', ty),
        _ if types.is_pointer(ty) => ('l', ty),
        (_, Some(16)) => ('h', TypeId::I16),
        (_, Some(32)) => ('r', TypeId::I32),
        (_, Some(64)) if types.address_space(ty).is_none() => ('l', TypeId::I64),
        _ => fail!(Verify, "no PTX register holds `{}`", types.display(ty)),
    })
}

/// Has a `freeze` of a scalar be a move that the optimiser cannot see through. Lowering would send
/// the value through the stack, which is slow memory on a GPU.
pub(crate) fn freeze(b: &mut Builder) -> Result<()> {
    let inst = b.body[b.current()];
    if inst.op != Op::Freeze || b.operand(0).is_constant() {
        return Ok(());
    }
    let value = b.operand(0);
    let bits = match b.module.types.int_bits(inst.ty) {
        Some(bits @ ..=u64::BITS) => bits.next_power_of_two().max(u16::BITS),
        None if b.module.types.is_pointer(inst.ty) => u64::BITS,
        None if matches!(inst.ty, TypeId::FLOAT | TypeId::DOUBLE) => b.bits(value),
        _ => return Ok(()),
    };
    let is_integer = b.module.types.int_bits(inst.ty).is_some();
    let held = if is_integer { b.module.types.int(bits) } else { inst.ty };
    let value = b.resize(value, held, false);
    let value = inline_function(b, &format!("mov.b{bits} $0, $1;"), held, &[value])?;
    let value = b.resize(value, inst.ty, false);
    b.replace(value);
    Ok(())
}
