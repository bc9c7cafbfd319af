//! Globals as LLVM 3 has them: constructor lists, aliases and the properties that came later.

use crate::error::Result;
use crate::translate::catalog::ids;
use crate::translate::dialect::{Capability, Legacy, Row, Syntax, Target};
use crate::translate::model::{
    Body, ConstKind, DllStorage, Global, GlobalId, GlobalKind, Linkage, Module, Op, ThreadLocal,
    UnnamedAddr, Value,
};
use crate::translate::rewrite::Losses;

pub(crate) fn lower(module: &mut Module, target: &Target, losses: &mut Losses) -> Result<()> {
    for id in module.global_ids() {
        let lowered = lower_global(module, id, target);
        lowered.map_err(|error| module.blame(error, id))?;
    }
    if !target.has(Legacy::RustPersonality) {
        module.global_ids().into_iter().for_each(|id| drop_idle_personality(module, id));
    }
    if !target.has(Legacy::ConstructorData) {
        for name in ["llvm.global_ctors", "llvm.global_dtors"] {
            if let Some(list) = module.find_global(name.as_bytes()) {
                keep_two_fields(module, list, losses);
            }
        }
    }
    Ok(())
}

/// For a personality that it does not know, a back end writes an empty table of call sites, which
/// Rust's takes to mean that nothing may unwind through the function.
fn drop_idle_personality(module: &mut Module, id: GlobalId) {
    let global = &module.globals[id];
    let personality = global.as_function().and_then(|function| function.personality?.as_global());
    let is_rusts =
        personality.is_some_and(|id| module.globals[id].name().ends_with(b"rust_eh_personality"));
    let is_idle = |body: &Body| {
        !body.inst_ids().any(|inst| matches!(body[inst].op, Op::LandingPad { .. } | Op::Resume))
    };
    if is_rusts
        && global.body().is_some_and(is_idle)
        && let Some(function) = module.globals[id].as_function_mut()
    {
        function.personality = None;
    }
}

fn lower_global(module: &mut Module, id: GlobalId, target: &Target) -> Result<()> {
    let global = &mut module.globals[id];
    if global.dll_storage != DllStorage::Default && global.linkage != Linkage::External {
        target.require(Syntax::DllStorageClass)?;
    }
    let is_conversion =
        matches!(global.intrinsic(), Some(ids::CONVERT_FROM_FP16 | ids::CONVERT_TO_FP16));
    match &mut global.kind {
        GlobalKind::Variable(variable)
            if variable.externally_initialized && !target.has(Legacy::ExternallyInitialized) =>
        {
            if !global.linkage.is_local() {
                // Nothing is assumed of a variable that others can reach and write.
                (variable.externally_initialized, variable.constant) = (false, false);
            } else if !target.has(Capability::LocalExternallyInitialized) {
                target.require(Capability::LocalExternallyInitialized)?;
            }
        }
        GlobalKind::Function(_)
            if is_conversion && !target.has(Legacy::OverloadedHalfConversions) =>
        {
            match global.name().strip_suffix(b".f32").map(<[u8]>::to_vec) {
                Some(name) => module.rename_global(id, &name),
                None if global.name().ends_with(b".fp16") => {}
                None => target.require(Legacy::OverloadedHalfConversions)?,
            }
        }
        &mut GlobalKind::Alias { aliasee } if !target.has(Syntax::AliasProperties) => {
            plain_alias(global);
            if module.global_under_casts(aliasee).is_none() {
                return Err(target
                    .refusal("an alias of part of a global", Syntax::AliasProperties.releases()));
            }
        }
        _ => {}
    }
    Ok(())
}

/// An old alias takes these properties from what it stands for.
fn plain_alias(alias: &mut Global) {
    (alias.thread_local, alias.unnamed_addr) = (ThreadLocal::No, UnnamedAddr::No);
    alias.linkage = match alias.linkage {
        Linkage::LinkOnce => Linkage::Weak,
        Linkage::LinkOnceOdr => Linkage::WeakOdr,
        linkage => linkage,
    };
}

/// An old reader parses a list with a third field and then never runs it. That field only lets
/// the linker discard an entry along with a comdat.
fn keep_two_fields(module: &mut Module, list: GlobalId, losses: &mut Losses) {
    let Global { value_type, .. } = module.globals[list];
    let Some(old) =
        module.types.member(value_type, 0).and_then(|entry| module.types.as_struct(entry))
    else {
        return;
    };
    let Some(&kept) = old.fields.first_chunk::<2>() else { return };
    let entry_type = module.types.literal_struct(&kept, false);
    let count = module.types.member_count(value_type).unwrap_or(0);
    let list_type = module.types.array(entry_type, count);
    module.globals[list].value_type = list_type;

    let Some(initializer) = module.globals[list].operands().next() else { return };
    let mut entries: Vec<Value> = Vec::new();
    // A list of zeros can have any length, and stays one.
    let listed = initializer.as_const().map_or(0, |id| module.constants.operands(id).len());
    for index in 0..listed as u64 {
        let Some(entry) = module.const_member(initializer, index) else { break };
        let fields: Vec<_> = (0..3).map_while(|field| module.const_member(entry, field)).collect();
        let has_data = fields
            .get(2)
            .is_some_and(|&data| module.constants.kind_of(data) != Some(&ConstKind::Null));
        losses.add_named("the global that a constructor belongs to", has_data.into());
        entries.push(module.aggregate(entry_type, &fields[..fields.len().min(kept.len())]));
    }
    let initializer = module.aggregate(list_type, &entries);
    module.globals[list].operands_mut().for_each(|operand| *operand = initializer);
}
