//! The frame that an interrupt handler gets on x86, which is `byval` from LLVM 12.

use crate::translate::catalog::{AttrKind, conventions, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{AttrSlot, Attribute, Module};

/// Needs the pointees of typed input.
pub(crate) fn state_frames(module: &mut Module, target: &Target) {
    if !target.within(releases!(12)) {
        return;
    }
    for global in module.globals.items_mut() {
        let first = module.types.as_function(global.value_type).and_then(|it| it.params.first());
        if let Some(frame) = first.and_then(|&pointer| module.types.pointee(pointer))
            && let Some(function) = global.as_function_mut()
            && function.convention == conventions::X86_INTERRUPT
        {
            function.attributes =
                module.attributes.edit(function.attributes, AttrSlot::Param(0), |set| {
                    set.retain(|attribute| attribute.kind() != Some(AttrKind::ByVal));
                    set.push(Attribute::Type(AttrKind::ByVal, frame));
                });
        }
    }
}
