//! Makes a module fit to be summarised for link-time optimisation, or drops its summary.

use crate::error::Result;
use crate::translate::dialect::{Capability, Row, Target};
use crate::translate::model::{FastMap, GlobalId, GlobalKind, Module, Value};
use crate::translate::options::Format;
use crate::translate::rewrite::Losses;

pub(crate) fn lower(
    module: &mut Module,
    target: &Target,
    format: Format,
    losses: &mut Losses,
) -> Result<()> {
    let Some(summary) = &module.summary else { return Ok(()) };
    if format == Format::Bitcode && target.has(Capability::Summary) {
        if summary.had_memory_profile {
            losses.note("the memory profile in the ThinLTO summary", "");
        }
        name_every_symbol(module);
        return put_ifuncs_last(module);
    }
    if summary.is_thin {
        // Beside modules that keep theirs, the linker would devirtualise without these classes.
        let has_linker = format == Format::Bitcode && target.profile().has_linker;
        if has_linker && !summary.compatible_vtables.is_empty() {
            let construct = "a ThinLTO summary of vtables, from `-fwhole-program-vtables`,";
            return Err(target.refusal(construct, Capability::Summary.releases()));
        }
        losses.note("the ThinLTO summary", "");
    }
    module.summary = None;
    Ok(())
}

/// A summary knows a symbol by the hash of its name.
fn name_every_symbol(module: &mut Module) {
    for id in module.global_ids() {
        if module.globals[id].name().is_empty() {
            module.rename_global(id, b"anon");
        }
    }
}

/// Readers of a summary do not count ifuncs when they number the symbols.
fn put_ifuncs_last(module: &mut Module) -> Result<()> {
    let is_ifunc = |id: &GlobalId| matches!(module.globals[*id].kind, GlobalKind::IFunc { .. });
    let all = module.global_ids();
    if all.iter().skip_while(|id| !is_ifunc(id)).all(is_ifunc) {
        return Ok(());
    }
    let ifuncs: Vec<_> = all.into_iter().filter(is_ifunc).collect();
    let mut moved: FastMap<Value, Value> = FastMap::default();
    for old in ifuncs {
        let copy = module.globals[old].clone();
        module.remove_global(old);
        moved.insert(old.into(), module.add_global(copy).into());
    }
    module.replace_constants(|_, value| Ok(moved.get(&value).copied().unwrap_or(value)))
}
