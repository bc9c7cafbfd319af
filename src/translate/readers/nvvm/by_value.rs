//! Text for `nvvm-2` without `byval` and `sret`.
//!
//! That libNVVM has two parsers, and the GPU decides which one reads a module. One refuses these
//! attributes with a type and the other without. On NVPTX an array of the same size and alignment
//! is passed just as a `byval` argument is, and `sret` is only a hint.

use super::kernels::{has_grid_constant, is_kernel};
use crate::error::Result;
use crate::translate::catalog::AttrKind;
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{
    Align, AttrListId, AttrSlot, Attribute, Body, CastOp, GlobalId, Module, TypeId, Value,
};
use crate::translate::options::Format;
use crate::translate::rewrite::{Builder, Editor, sweep};

/// A `byval` parameter.
#[derive(Clone, Copy)]
struct ByValue {
    index: usize,
    pointee: TypeId,
    align: Align,
    /// What is passed instead. It has integers throughout, since a copy must keep any padding.
    array: TypeId,
}

pub(crate) fn pass_as_values(module: &mut Module, target: &Target, format: Format) -> Result<()> {
    if format != Format::Text || target.has(Capability::ByValInText) {
        return Ok(());
    }
    sweep(module, target, |b| {
        load_arguments(b);
        Ok(())
    })?;
    for id in module.global_ids() {
        if has_grid_constant(module, id) {
            let kernel = module.globals[id].display_name();
            let construct = format!("as text, the `grid_constant` parameter of {kernel}");
            return Err(target.refusal_because(&construct, "write bitcode"));
        }
        take_values(module, target, id);
    }
    Ok(())
}

fn find(module: &mut Module, target: &Target, list: AttrListId) -> Vec<ByValue> {
    let mut found = Vec::new();
    for (slot, _) in module.attributes.slots(list).collect::<Vec<_>>() {
        let (AttrSlot::Param(index), Some(&Attribute::Type(_, pointee))) =
            (slot, module.attributes.find(list, slot, AttrKind::ByVal))
        else {
            continue;
        };
        let stated = match module.attributes.find(list, slot, AttrKind::Align) {
            Some(&Attribute::Int(_, bytes)) => Align::from_bytes(bytes),
            _ => None,
        };
        let align = stated.unwrap_or(Align::ONE).max(target.layout.align(&module.types, pointee));
        let size = target.layout.size(&module.types, pointee);
        let (unit, element) = match 1u64 << align.log2().min(size.trailing_zeros() as u8) {
            unit @ ..=8 => (unit, module.types.int(unit as u32 * u8::BITS)),
            _ => (16, module.types.vector(TypeId::I64, 2)),
        };
        found.push(ByValue {
            index,
            pointee,
            align,
            array: module.types.array(element, size / unit),
        });
    }
    found
}

/// The function type and the attributes once the parameters are values.
fn rewrite_signature(
    module: &mut Module,
    ty: TypeId,
    list: AttrListId,
    found: &[ByValue],
) -> (TypeId, AttrListId) {
    let list = module.attributes.edit_all(list, |_, set| {
        let is_by_value = set.iter().any(|attribute| attribute.kind() == Some(AttrKind::ByVal));
        set.retain(|attribute| !is_by_value && attribute.kind() != Some(AttrKind::SRet));
    });
    let Some(old) = module.types.as_function(ty).cloned() else { return (ty, list) };
    let mut params = old.params.to_vec();
    for by_value in found {
        params.get_mut(by_value.index).into_iter().for_each(|param| *param = by_value.array);
    }
    (module.types.function(old.result, &params, old.variadic), list)
}

fn load_arguments(b: &mut Builder) {
    let inst = b.current();
    let Some(&(mut call)) = b.body.call(inst) else { return };
    let target = b.target;
    let found = find(b.module, target, call.attributes);
    for by_value in &found {
        let Some(&pointer) = b.body.arguments(inst).get(by_value.index) else { continue };
        // The attribute's alignment is that of the copy, and promises nothing of the original.
        let value = b.load(by_value.array, pointer, Some(Align::ONE));
        b.body.operands_mut(inst)[1 + by_value.index] = value;
    }
    (call.function_type, call.attributes) =
        rewrite_signature(b.module, call.function_type, call.attributes, &found);
    b.body.call_mut(inst).into_iter().for_each(|place| *place = call);
}

fn take_values(module: &mut Module, target: &Target, id: GlobalId) {
    let Some(list) = module.globals[id].as_function().map(|function| function.attributes) else {
        return;
    };
    let found = find(module, target, list);
    let (ty, mut list) = rewrite_signature(module, module.globals[id].value_type, list, &found);
    for by_value in &found {
        if by_value.align > target.layout.align(&module.types, by_value.array)
            && is_kernel(module, id)
        {
            let align = Attribute::Int(AttrKind::AlignStack, by_value.align.bytes());
            list = module
                .attributes
                .edit(list, AttrSlot::Param(by_value.index), |set| set.push(align));
        }
    }
    module.globals[id].value_type = ty;
    module.globals[id]
        .as_function_mut()
        .into_iter()
        .for_each(|function| function.attributes = list);
    if !found.is_empty() {
        module.with_body(id, |module, body| store_parameters(module, body, &found));
    }
}

/// Gives each parameter a stack slot, whose address the function uses from then on.
fn store_parameters(module: &mut Module, body: &mut Body, found: &[ByValue]) {
    let mut editor = Editor::new(module, body);
    editor.advance();
    for by_value in found {
        let argument = Value::arg(by_value.index);
        let Some(arg) = editor.body.args.get_mut(by_value.index) else { continue };
        let pointer_type = std::mem::replace(&mut arg.ty, by_value.array);
        let slot = editor.entry_alloca(by_value.pointee, Some(by_value.align), 0);
        let is_generic = pointer_type == TypeId::PTR;
        let address =
            if is_generic { slot } else { editor.cast(CastOp::AddrSpaceCast, slot, pointer_type) };
        editor.body.map_operands(|operand| if operand == argument { address } else { operand });
        editor.store(slot, argument, Some(by_value.align));
    }
    while editor.advance().is_some() {}
}
