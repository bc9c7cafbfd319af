//! Drops the attributes that do not fit the types they stand on, as LLVM does when it reads bitcode.

use crate::error::Result;
use crate::translate::model::{AttrListId, AttrSlot, Attribute, Module, TypeId};
use crate::translate::verify::fits_type;

pub(crate) fn drop_misfit_attributes(module: &mut Module) -> Result<()> {
    for id in module.global_ids() {
        let global = &module.globals[id];
        let (Some(function), Some(signature)) =
            (global.as_function(), module.types.as_function(global.value_type).cloned())
        else {
            continue;
        };
        let list = fitting(module, function.attributes, signature.result, &signature.params);
        if let Some(function) = module.globals[id].as_function_mut() {
            function.attributes = list;
        }
    }
    module.for_each_body(|module, _, body| {
        for inst in body.inst_ids().collect::<Vec<_>>() {
            let Some(list) = body.call(inst).map(|call| call.attributes) else { continue };
            let arguments: Vec<_> = body
                .arguments(inst)
                .iter()
                .map(|&argument| module.type_of(body, argument))
                .collect();
            let list = fitting(module, list, body[inst].ty, &arguments);
            if let Some(call) = body.call_mut(inst) {
                call.attributes = list;
            }
        }
        Ok(())
    })
}

fn fitting(module: &mut Module, list: AttrListId, result: TypeId, params: &[TypeId]) -> AttrListId {
    let Module { attributes, types, .. } = module;
    let fits = |slot, attribute: &Attribute| match slot {
        AttrSlot::Function => true,
        AttrSlot::Result => fits_type(types, attribute, result),
        AttrSlot::Param(index) => {
            params.get(index).is_some_and(|&ty| fits_type(types, attribute, ty))
        }
    };
    if attributes
        .slots(list)
        .all(|(slot, set)| attributes.set(set).iter().all(|attribute| fits(slot, attribute)))
    {
        return list;
    }
    attributes.edit_all(list, |slot, set| set.retain(|attribute| fits(slot, attribute)))
}
