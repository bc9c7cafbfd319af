//! `alignstack` on AArch64's parameters. Clang states it for every struct of floats, and nearly
//! always it is what the older back ends choose by themselves.

use crate::translate::catalog::{Architecture, AttrKind, AttrPlaces};
use crate::translate::dialect::Target;
use crate::translate::model::{AttrListId, AttrSlot, Attribute, Module, TypeId};

const SLOT_BYTES: u64 = 8;
const STACK_BYTES: u64 = 16;

/// Removes it where it changes nothing. Lowering refuses the rest.
pub(crate) fn drop_idle(module: &mut Module, target: &Target) {
    if target.triple.architecture != Architecture::AArch64
        || target.within(AttrKind::AlignStack.releases(AttrPlaces::PARAM))
        || !module.attributes.any(|attribute| attribute.kind() == Some(AttrKind::AlignStack))
    {
        return;
    }
    for id in module.global_ids() {
        let signature = module.types.as_function(module.globals[id].value_type);
        let params = signature.map(|it| it.params.clone()).unwrap_or_default();
        let Some(list) = module.globals[id].as_function().map(|it| it.attributes) else { continue };
        let list = without_idle(module, target, list, &params);
        if let Some(function) = module.globals[id].as_function_mut() {
            function.attributes = list;
        }
        module.with_body(id, |module, body| {
            for inst in body.insts.ids() {
                let Some(list) = body.call(inst).map(|call| call.attributes) else {
                    continue;
                };
                let types: Vec<_> =
                    body.arguments(inst).iter().map(|&it| module.type_of(body, it)).collect();
                let list = without_idle(module, target, list, &types);
                if let Some(call) = body.call_mut(inst) {
                    call.attributes = list;
                }
            }
        });
    }
}

fn without_idle(
    module: &mut Module,
    target: &Target,
    mut list: AttrListId,
    params: &[TypeId],
) -> AttrListId {
    for (index, &ty) in params.iter().enumerate() {
        let slot = AttrSlot::Param(index);
        let Some(&Attribute::Int(_, stated)) =
            module.attributes.find(list, slot, AttrKind::AlignStack)
        else {
            continue;
        };
        let natural = target.layout.align(&module.types, ty).bytes();
        if stated.clamp(SLOT_BYTES, STACK_BYTES) == natural.clamp(SLOT_BYTES, STACK_BYTES) {
            list = module
                .attributes
                .edit(list, slot, |set| set.retain(|it| it.kind() != Some(AttrKind::AlignStack)));
        }
    }
    list
}
