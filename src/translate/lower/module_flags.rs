//! Module flags. A reader ignores a key that it does not know, but not a way of merging.

use super::losses::Losses;
use super::target::Target;
use crate::translate::dialect::{Capability, span};
use crate::translate::model::{MdId, Module, TypeId};

pub(super) const MODULE_FLAGS: &[u8] = b"llvm.module.flags";

/// The elements of a flag.
const BEHAVIOUR: usize = 0;
const KEY: usize = 1;
const VALUE: usize = 2;

/// How two modules' values merge.
const WARNING: u64 = 2;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

const NEWEST_OLD_DWARF: u64 = 4;

pub(super) fn lower(module: &mut Module, target: &Target, losses: &mut Losses) {
    for flag in module.metadata.named(MODULE_FLAGS).to_vec() {
        match number(module, flag, BEHAVIOUR) {
            // That is how this flag merged until `Min` came.
            Some(MIN)
                if !target.has(Capability::MinModuleFlag)
                    && target.has(Capability::MaxModuleFlag)
                    && key(module, flag) == b"PIC Level" =>
            {
                set_number(module, flag, BEHAVIOUR, MAX);
            }
            Some(MIN) if !target.has(Capability::MinModuleFlag) => {
                set_number(module, flag, BEHAVIOUR, WARNING)
            }
            Some(MAX) if !target.has(Capability::MaxModuleFlag) => {
                set_number(module, flag, BEHAVIOUR, WARNING)
            }
            Some(APPEND | APPEND_UNIQUE) if !target.within(span!(3.3)) => {
                retain(module, |_, other| other != flag);
                losses.note("a module flag that merges by appending", "");
            }
            _ => {}
        }
        let too_new =
            number(module, flag, VALUE) > Some(NEWEST_OLD_DWARF) && !target.has(Capability::Dwarf5);
        if too_new && key(module, flag) == b"Dwarf Version" {
            set_number(module, flag, VALUE, NEWEST_OLD_DWARF);
            losses.note("DWARF 5, for which 4 stands", "");
        }
    }
}

/// Removes the flags with these keys.
pub(super) fn remove(module: &mut Module, keys: &[&[u8]]) {
    retain(module, |module, flag| !keys.contains(&key(module, flag)));
}

fn retain(module: &mut Module, keep: impl Fn(&Module, MdId) -> bool) {
    let flags = module.metadata.named(MODULE_FLAGS);
    let kept: Vec<_> = flags.iter().copied().filter(|&flag| keep(module, flag)).collect();
    if kept.len() < flags.len() {
        *module.metadata.named_mut(MODULE_FLAGS) = kept;
        module.metadata.named.retain(|named| named.name != MODULE_FLAGS || !named.nodes.is_empty());
    }
}

fn key(module: &Module, flag: MdId) -> &[u8] {
    module
        .metadata
        .element(flag, KEY)
        .and_then(|key| module.metadata.as_string(key))
        .unwrap_or_default()
}

fn number(module: &Module, flag: MdId, element: usize) -> Option<u64> {
    module.constants.as_u64(module.metadata.as_value(module.metadata.element(flag, element)?)?)
}

fn set_number(module: &mut Module, flag: MdId, element: usize, number: u64) {
    let number = module.int(TypeId::I32, number.into());
    module.metadata.slots_mut(flag)[element] = module.metadata.value(number).into();
}
