//! Splits the coroutines that no pipeline has, since no back end knows their intrinsics.

use super::Target;
use crate::error::{Result, fail};
use crate::{Instruction, Linkage, Module};

const PIPELINE: &str = "module(coro-early,cgscc(coro-split),coro-cleanup)";

#[track_caller]
pub(super) fn split(module: &mut Module, target: &Target) -> Result<()> {
    if first_use(module).is_none() {
        return Ok(());
    }
    // The pass visits only the functions that others can reach.
    let mut local = Vec::new();
    for function in module.functions() {
        if function.linkage().is_local() && function.is_coroutine() {
            local.push((function.id(), function.linkage()));
            function.set_linkage(Linkage::External)?;
        }
    }
    module.run_passes(target, PIPELINE)?;
    for (id, linkage) in local {
        module.function(id)?.set_linkage(linkage)?;
    }
    if let Some(call) = first_use(module) {
        let function = call.function().map(|function| function.name()).unwrap_or_default();
        fail!(Verify, "in `{function}`, `{call}` is no part of a whole coroutine");
    }
    Ok(())
}

/// A call of an intrinsic for coroutines.
fn first_use(module: &Module) -> Option<Instruction<'_>> {
    let mut intrinsics =
        module.functions().filter(|function| function.name().starts_with("llvm.coro."));
    intrinsics.find_map(|intrinsic| intrinsic.users().ok()?.first().copied())
}
