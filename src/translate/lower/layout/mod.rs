//! The data layout. `llc` replaces a module's layout with that of its own back end, so the module
//! gets that layout here, and whatever it would move is pinned where it was.

mod arguments;
mod repair;
mod strings;
mod twins;

use self::twins::Twins;
use super::target::{Target, source_release};
use super::triple::Triple;
use crate::error::Result;
use crate::translate::model::{DataLayout, Module};
use crate::translate::{Dialect, nvvm};

/// Gives back the target, with its layout, and the layout that the module had.
pub(super) fn lower(module: &mut Module, dialect: Dialect) -> Result<(Target, DataLayout)> {
    let triple = Triple::new(&module.triple);
    let (before, mut after) = if module.data_layout.is_empty() {
        // It stays unstated, and means whatever each release's back end says.
        [source_release(module), dialect.release()]
            .map(|release| strings::implied(&triple, release))
            .into()
    } else {
        (
            module.data_layout.clone(),
            strings::for_release(&module.data_layout, &triple, dialect.release()),
        )
    };
    let demanded = nvvm::data_layout(dialect);
    if let Some(demanded) = demanded {
        after = demanded.to_owned();
    }
    let source_layout = DataLayout::parse(&before)?;
    let mut target = Target::new(module, dialect)?;
    target.layout = DataLayout::parse(&after)?;

    if before != after {
        let twins = Twins::new(module, &source_layout, &target.layout);
        repair::repair(module, &target, &twins)?;
    }
    arguments::keep_wide_integers_in_place(module, &target, &source_layout)?;
    if demanded.is_some() || !module.data_layout.is_empty() {
        module.data_layout = after;
    }
    Ok((target, source_layout))
}
