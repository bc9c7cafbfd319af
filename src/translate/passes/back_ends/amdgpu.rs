//! AMD's GPUs: the triple, and the version of the code object.

use crate::error::Result;
use crate::translate::catalog::gpus::{
    AMDGPU_TRIPLES, CODE_OBJECT_4_BY_DEFAULT, CODE_OBJECT_5, CODE_OBJECT_6,
    CODE_OBJECT_6_IS_DEFAULT, CODE_OBJECT_KEYS, amdgpu_processor,
};
use crate::translate::catalog::module_flags::{KEY, MODULE_FLAGS, VALUE};
use crate::translate::catalog::{Architecture, ids};
use crate::translate::dialect::Target;
use crate::translate::model::{AttrSlot, Attribute, Module};
use crate::translate::rewrite::flags;

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    if target.triple.architecture != Architecture::AmdGcn {
        return Ok(());
    }
    if !target.within(AMDGPU_TRIPLES) {
        use_old_triple(module);
    }
    state_code_object_version(module, target)
}

/// The processor moves from the triple to each function that names none.
fn use_old_triple(module: &mut Module) {
    const CPU: &[u8] = b"target-cpu";
    let Some(rest) = module.triple.strip_prefix("amdgpu") else { return };
    let (sub_architecture, rest) = rest.split_at(rest.find('-').unwrap_or(rest.len()));
    let processor = amdgpu_processor(sub_architecture);
    module.triple = format!("amdgcn{rest}");
    let Some(processor) = processor else { return };
    let Module { globals, attributes, .. } = module;
    for global in globals.items_mut().iter_mut().filter(|global| !global.is_declaration()) {
        let Some(function) = global.as_function_mut() else { continue };
        function.attributes = attributes.edit(function.attributes, AttrSlot::Function, |set| {
            if !set.iter().any(|it| matches!(it, Attribute::String { key, .. } if **key == *CPU)) {
                set.push(Attribute::string(CPU, processor.as_bytes()));
            }
        });
    }
}

fn state_code_object_version(module: &mut Module, target: &Target) -> Result<()> {
    let is_version = |key: &[u8]| CODE_OBJECT_KEYS.iter().any(|row| row.0 == key);
    let mut all = module.metadata.named(MODULE_FLAGS).iter().copied();
    let Some(flag) = all.find(|&flag| is_version(flags::key(module, flag))) else { return Ok(()) };
    let version = flags::number(module, flag, VALUE);
    let lacks = |(first, releases)| version >= Some(first) && !target.within(releases);
    if lacks(CODE_OBJECT_5) && target.is_older() && reads_hidden_arguments(module) {
        let construct = "reading the hidden arguments of code object version 5";
        let advice = CODE_OBJECT_5.1.advice(target.dialect.release());
        let reason = format!("{advice}, or compile with `-mcode-object-version=4`");
        return Err(target.refusal_because(construct, &reason));
    }
    let was_only_the_default = version == Some(CODE_OBJECT_6.0)
        && target.loses(CODE_OBJECT_6_IS_DEFAULT)
        && !names_a_generic_processor(module);
    if lacks(CODE_OBJECT_6) || was_only_the_default {
        // The release's own default links with its clang's modules, which state that.
        let (fourth, is_default) = CODE_OBJECT_4_BY_DEFAULT;
        let can_be_fourth = target.within(is_default) && !reads_hidden_arguments(module);
        let version = if can_be_fourth { fourth } else { CODE_OBJECT_5.0 };
        flags::set_number(module, flag, VALUE, version);
    }
    let spelling = CODE_OBJECT_KEYS.iter().find(|row| target.within(row.1));
    if let Some((key, _)) = spelling {
        let key = module.metadata.string(key);
        module.metadata.set_slot(flag, KEY, key.into());
    }
    Ok(())
}

fn names_a_generic_processor(module: &Module) -> bool {
    let functions = module.live_globals().filter_map(|(_, global)| global.as_function());
    functions
        .flat_map(|function| module.attributes.get(function.attributes, AttrSlot::Function))
        .any(|it| matches!(it, Attribute::String { value, .. } if value.ends_with(b"-generic")))
}

fn reads_hidden_arguments(module: &Module) -> bool {
    module.live_globals().any(|(_, global)| global.intrinsic() == Some(ids::AMDGCN_IMPLICITARG_PTR))
}
