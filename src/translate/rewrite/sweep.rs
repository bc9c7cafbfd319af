//! Visits every instruction of a module with a [`Builder`] at hand.

use super::{Builder, Checkpoint, Editor};
use crate::error::Result;
use crate::translate::dialect::Target;
use crate::translate::model::{Body, GlobalId, Module};

/// Calls `lower` at every instruction of every function. It goes on after a refusal.
pub(crate) fn sweep(
    module: &mut Module,
    target: &Target,
    lower: impl FnMut(&mut Builder) -> Result<()>,
) -> Result<()> {
    sweep_picked(module, target, |_, _| true, lower)
}

/// As [`sweep`], but only in the functions that `matters` picks.
pub(crate) fn sweep_where(
    module: &mut Module,
    target: &Target,
    matters: impl Fn(&Body) -> bool + Sync,
    lower: impl FnMut(&mut Builder) -> Result<()>,
) -> Result<()> {
    let found = module.find_bodies(&matters);
    let is_picked = |id, body: &Body| found.get(id).copied().unwrap_or_else(|| matters(body));
    sweep_picked(module, target, is_picked, lower)
}

fn sweep_picked(
    module: &mut Module,
    target: &Target,
    is_picked: impl Fn(GlobalId, &Body) -> bool,
    mut lower: impl FnMut(&mut Builder) -> Result<()>,
) -> Result<()> {
    module.for_each_body(|module, id, body| {
        if !is_picked(id, body) {
            return Ok(());
        }
        let mut editor = Editor::new(module, body);
        while editor.advance().is_some() {
            let checkpoint = Checkpoint::of(&editor);
            let b = &mut Builder::new(&mut editor, target);
            if let Err(error) = lower(b).and_then(|()| checkpoint.check(b)) {
                b.give_up(id, error)?;
            }
        }
        Ok(())
    })
}

/// Calls `edit` for each function's body, and names the function if it fails.
pub(crate) fn each_body(
    module: &mut Module,
    mut edit: impl FnMut(&mut Module, &mut Body) -> Result<()>,
) -> Result<()> {
    module.for_each_body(|module, id, body| {
        edit(module, body).map_err(|error| module.blame(error, id))
    })
}
