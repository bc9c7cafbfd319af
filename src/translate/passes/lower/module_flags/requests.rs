//! Flags that ask for something which the dialect would ignore.

use super::edit_definitions;
use crate::translate::catalog::module_flags::{
    MODULE_FLAGS, POINTER_AUTHENTICATION_PLATFORM, POINTER_AUTHENTICATION_VERSION, STACK_ALIGNMENT,
    STACK_GUARD, VALUE, request,
};
use crate::translate::catalog::requests::{Ignoring, Request};
use crate::translate::catalog::{Architecture, AttrKind, data_layouts, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{AttrSlot, Attribute, MdId, Module};
use crate::translate::rewrite::{Losses, flags};

pub(super) fn lower(module: &mut Module, target: &Target, losses: &mut Losses) {
    if !target.is_older() {
        return;
    }
    // LLVM 23 states version 0 for "none", of which an older release would make a note in the object.
    if !module.flag_is_on(POINTER_AUTHENTICATION_VERSION) && releases!(23).contains(target.source) {
        let keys = [POINTER_AUTHENTICATION_PLATFORM, POINTER_AUTHENTICATION_VERSION];
        flags::remove(module, &keys.map(str::as_bytes));
    }
    for flag in module.metadata.named(MODULE_FLAGS).to_vec() {
        let request = request(flags::key(module, flag), target.triple.architecture);
        let is_ignored = |row: &&Request| target.loses(row.releases);
        let Some(Request { key, releases, ignoring, .. }) = request.filter(is_ignored) else {
            continue;
        };
        if flags::number(module, flag, VALUE) != Some(0) && !keep_effect(module, flag, key, target)
        {
            match *ignoring {
                Ignoring::Loses(class) => losses.note_as(class, "module flag", key),
                Ignoring::Breaks => {
                    let error = target.refusal(&format!("the module flag `{key}`"), *releases);
                    target.refusals().add(module, None, error);
                }
            }
        }
        // It would claim, in a note of the object, what the code does not do.
        flags::retain(module, |_, other| other != flag);
    }
}

/// Makes the module do without the flag, if it can.
fn keep_effect(module: &mut Module, flag: MdId, key: &str, target: &Target) -> bool {
    if key.starts_with(STACK_GUARD) {
        return !guards_a_stack(module) || is_default_guard(module, flag, target);
    }
    if key != STACK_ALIGNMENT {
        return false;
    }
    let usual = data_layouts::stack_alignment(&module.data_layout);
    let (Some(asked), Some(usual)) = (flags::number(module, flag, VALUE), usual) else {
        return false;
    };
    // A function that aligns its own frame takes any stack, and gives its callees a better one.
    let can_realign = asked < usual && target.triple.is_x86() && target.within(releases!(3.8));
    if can_realign {
        edit_definitions(module, |set| set.push(Attribute::string(b"stackrealign", b"")));
    }
    can_realign || asked == usual
}

fn guards_a_stack(module: &Module) -> bool {
    use AttrKind::{Ssp, SspReq, SspStrong};
    let functions = module.live_globals().filter_map(|(_, global)| global.as_function());
    functions
        .flat_map(|function| module.attributes.get(function.attributes, AttrSlot::Function))
        .any(|attribute| matches!(attribute.kind(), Some(Ssp | SspReq | SspStrong)))
}

fn is_default_guard(module: &Module, flag: MdId, target: &Target) -> bool {
    use Architecture::{AArch64, Arm, RiscV};
    let (metadata, triple) = (&module.metadata, &target.triple);
    let value = metadata.element(flag, VALUE).and_then(|value| metadata.as_string(value));
    let has_own_place = triple.mentions("android") || triple.mentions("fuchsia");
    match value {
        Some(b"global") => matches!(triple.architecture, AArch64 | Arm | RiscV) && !has_own_place,
        Some(b"tls") => triple.is_x86() && triple.mentions("linux"),
        _ => false,
    }
}
