//! Reads and edits module flags.

use crate::translate::catalog::module_flags::{KEY, MODULE_FLAGS};
use crate::translate::model::{MdId, Module, TypeId};

/// Removes the flags with these keys.
pub(crate) fn remove(module: &mut Module, keys: &[&[u8]]) {
    retain(module, |module, flag| !keys.contains(&key(module, flag)));
}

pub(crate) fn retain(module: &mut Module, keep: impl Fn(&Module, MdId) -> bool) {
    let flags = module.metadata.named(MODULE_FLAGS);
    let kept: Vec<_> = flags.iter().copied().filter(|&flag| keep(module, flag)).collect();
    if kept.len() < flags.len() {
        *module.metadata.named_mut(MODULE_FLAGS) = kept;
        module.metadata.named.retain(|named| named.name != MODULE_FLAGS || !named.nodes.is_empty());
    }
}

pub(crate) fn add(module: &mut Module, behaviour: u64, key: &str, value: u64) {
    let [behaviour, value] = [behaviour, value].map(|number| {
        let number = module.int(TypeId::I32, number.into());
        module.metadata.value(number)
    });
    let key = module.metadata.string(key.as_bytes());
    let flag = module.metadata.tuple([behaviour, key, value]);
    module.metadata.named_mut(MODULE_FLAGS).push(flag);
}

pub(crate) fn key(module: &Module, flag: MdId) -> &[u8] {
    module
        .metadata
        .element(flag, KEY)
        .and_then(|key| module.metadata.as_string(key))
        .unwrap_or_default()
}

pub(crate) fn number(module: &Module, flag: MdId, element: usize) -> Option<u64> {
    module.constants.as_u64(module.metadata.as_value(module.metadata.element(flag, element)?)?)
}

pub(crate) fn set_number(module: &mut Module, flag: MdId, element: usize, number: u64) {
    let number = module.int(TypeId::I32, number.into());
    let number = module.metadata.value(number);
    module.metadata.set_slot(flag, element, number.into());
}
