//! Calls that stand for single PTX instructions: libNVVM's own intrinsics, and inline assembly
//! where its releases have none in common.

use crate::Result;
use crate::error::fail;
use crate::translate::Dialect;
use crate::translate::lower::Builder;
use crate::translate::model::{
    AttrKind, AttrListId, AttrSlot, Attribute, Call, ConstKind, InlineAsm, Op, TypeId, Value,
};

/// Calls `llvm.nvvm.NAME`. libNVVM knows the attributes of its own intrinsics.
pub(super) fn intrinsic(b: &mut Builder, name: &str, result: TypeId, arguments: &[Value]) -> Value {
    b.call_named(&format!("llvm.nvvm.{name}"), result, arguments)
}

/// Inline PTX that nothing is moved across. `$0` is the result, if there is one, and the
/// arguments follow.
pub(super) fn inline(
    b: &mut Builder,
    text: &str,
    result: TypeId,
    arguments: &[Value],
) -> Result<Value> {
    let params: Vec<_> = arguments.iter().map(|&argument| b.type_of(argument)).collect();
    let mut constraints = String::new();
    if result != TypeId::VOID {
        constraints.extend(['=', register(b, result)?, ',']);
    }
    for (&argument, &ty) in arguments.iter().zip(&params) {
        let is_immediate = b.module.constants.as_u64(argument).is_some();
        constraints.extend([if is_immediate { 'n' } else { register(b, ty)? }, ',']);
    }
    constraints.push_str("~{memory}");

    let function_type = b.module.types.function(result, &params, false);
    let asm = InlineAsm {
        function_type,
        text: b.module.constants.bytes.intern(text.as_bytes()),
        constraints: b.module.constants.bytes.intern(constraints.as_bytes()),
        side_effects: true,
        align_stack: false,
        intel_dialect: false,
        can_unwind: false,
    };
    let callee = b.module.constants.intern(TypeId::PTR, ConstKind::InlineAsm(asm), &[]);
    let is_legacy = b.target.dialect == Dialect::NVVM_LEGACY;
    let attributes = b.module.attributes.edit(AttrListId::EMPTY, AttrSlot::Function, |set| {
        set.push(Attribute::Flag(AttrKind::NoUnwind));
        set.extend((!is_legacy).then_some(Attribute::Flag(AttrKind::Convergent)));
    });
    let call = Op::Call(Call { attributes, ..Call::new(function_type) });
    Ok(b.emit(call, result, &[&[callee], arguments].concat()))
}

/// The constraint for a register that holds the type.
fn register(b: &Builder, ty: TypeId) -> Result<char> {
    Ok(match ty {
        TypeId::I16 => 'h',
        TypeId::I32 => 'r',
        TypeId::I64 => 'l',
        TypeId::FLOAT => 'f',
        TypeId::DOUBLE => 'd',
        _ if b.module.types.is_pointer(ty) => 'l',
        _ => fail!(Verify, "no PTX register holds `{}`", b.module.types.display(ty)),
    })
}
