//! Module flags. A reader ignores a key that it does not know, but not a way of merging; and a
//! linker refuses a flag that merges otherwise than its own clang's does.

mod branch_protection;
mod requests;

use crate::translate::catalog::module_flags::{
    APPEND, APPEND_UNIQUE, BEHAVIOUR, DWARF_VERSION, ERROR, LATER_VALUES, MAX, MERGINGS, MIN,
    MODULE_FLAGS, OVERRIDE, SMALL_DATA_LIMIT, VALUE, WARNING,
};
use crate::translate::catalog::{LossClass, releases};
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{AttrSlot, Attribute, MdId, Module};
use crate::translate::rewrite::{Losses, flags};

const NEWEST_OLD_DWARF: u64 = 4;

pub(crate) fn lower(module: &mut Module, target: &Target, losses: &mut Losses) {
    branch_protection::lower(module, target, losses);
    requests::lower(module, target, losses);
    for flag in module.metadata.named(MODULE_FLAGS).to_vec() {
        merge_as_clang_does(module, flag, target);
        use_known_behaviour(module, flag, target, losses);
        use_known_value(module, flag, target, losses);
    }
}

fn merge_as_clang_does(module: &mut Module, flag: MdId, target: &Target) {
    let key = flags::key(module, flag);
    let behaviour = flags::number(module, flag, BEHAVIOUR);
    // Any other behaviour is the producer's own choice.
    let Some(row) = MERGINGS.iter().find(|row| {
        row.keys.iter().any(|known| known.as_bytes() == key)
            && [Some(row.before), Some(row.after)].contains(&behaviour)
    }) else {
        return;
    };
    let Some(value) = flags::number(module, flag, VALUE) else { return };
    let mut wanted = if target.within(row.since) { row.after } else { row.before };
    // The default went from 8 to 0, so the same options give different values. A zero that
    // overrides merges as the lesser would.
    if key == SMALL_DATA_LIMIT && (behaviour, wanted, value) == (Some(MIN), ERROR, 0) {
        wanted = OVERRIDE;
    }
    if behaviour != Some(wanted) {
        flags::set_number(module, flag, BEHAVIOUR, wanted);
    }
}

fn use_known_behaviour(module: &mut Module, flag: MdId, target: &Target, losses: &mut Losses) {
    match flags::number(module, flag, BEHAVIOUR) {
        Some(MIN) if !target.has(Capability::MinModuleFlag) => {
            flags::set_number(module, flag, BEHAVIOUR, WARNING)
        }
        Some(MAX) if !target.has(Capability::MaxModuleFlag) => {
            flags::set_number(module, flag, BEHAVIOUR, WARNING)
        }
        Some(APPEND | APPEND_UNIQUE) if !target.within(releases!(3.3)) => {
            flags::retain(module, |_, other| other != flag);
            losses.note("a module flag that merges by appending", "");
        }
        _ => {}
    }
}

fn use_known_value(module: &mut Module, flag: MdId, target: &Target, losses: &mut Losses) {
    let (key, value) = (flags::key(module, flag), flags::number(module, flag, VALUE));
    let later = LATER_VALUES.iter().find(|row| row.0.as_bytes() == key && Some(row.1) == value);
    if let Some(&(.., older)) = later.filter(|row| !target.within(row.2)) {
        flags::set_number(module, flag, VALUE, older);
    } else if key == DWARF_VERSION
        && value > Some(NEWEST_OLD_DWARF)
        && !target.has(Capability::Dwarf5)
    {
        flags::set_number(module, flag, VALUE, NEWEST_OLD_DWARF);
        losses.note_as(LossClass::DebugInfo, "DWARF 5, for which 4 stands", "");
    }
}

/// Changes the function attributes of each function that has a body.
fn edit_definitions(module: &mut Module, mut change: impl FnMut(&mut Vec<Attribute>)) {
    let Module { globals, attributes, .. } = module;
    for global in globals.items_mut().iter_mut().filter(|global| !global.is_declaration()) {
        if let Some(function) = global.as_function_mut() {
            function.attributes =
                attributes.edit(function.attributes, AttrSlot::Function, &mut change);
        }
    }
}
