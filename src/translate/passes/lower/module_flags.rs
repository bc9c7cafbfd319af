//! Module flags. A reader ignores a key that it does not know, but not a way of merging.

use crate::translate::catalog::module_flags::{
    APPEND, APPEND_UNIQUE, BEHAVIOUR, DWARF_VERSION, MAX, MIN, MODULE_FLAGS, VALUE, WARNING,
};
use crate::translate::catalog::{LossClass, releases};
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::Module;
use crate::translate::rewrite::{Losses, flags};

const NEWEST_OLD_DWARF: u64 = 4;

pub(crate) fn lower(module: &mut Module, target: &Target, losses: &mut Losses) {
    for flag in module.metadata.named(MODULE_FLAGS).to_vec() {
        match flags::number(module, flag, BEHAVIOUR) {
            // That is how this flag merged until `Min` came.
            Some(MIN)
                if !target.has(Capability::MinModuleFlag)
                    && target.has(Capability::MaxModuleFlag)
                    && flags::key(module, flag) == b"PIC Level" =>
            {
                flags::set_number(module, flag, BEHAVIOUR, MAX);
            }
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
        let too_new = flags::number(module, flag, VALUE) > Some(NEWEST_OLD_DWARF)
            && !target.has(Capability::Dwarf5);
        if too_new && flags::key(module, flag) == DWARF_VERSION {
            flags::set_number(module, flag, VALUE, NEWEST_OLD_DWARF);
            losses.note_as(LossClass::DebugInfo, "DWARF 5, for which 4 stands", "");
        }
    }
}
