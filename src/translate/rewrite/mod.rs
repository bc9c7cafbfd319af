//! The tools that passes are written with.

mod builder;
mod calls;
mod checkpoint;
mod editor;
pub(crate) mod flags;
mod intrinsic_calls;
mod keep;
mod losses;
mod misfits;
mod strip_debug;
mod sweep;

pub(crate) use builder::Builder;
pub(crate) use checkpoint::Checkpoint;
pub(crate) use editor::Editor;
pub(crate) use intrinsic_calls::{Use, replace_intrinsics};
pub(crate) use keep::keep;
pub(crate) use losses::{Dropped, Losses};
pub(crate) use misfits::drop_misfit_attributes;
pub(crate) use strip_debug::strip_debug_info;
pub(crate) use sweep::{each_body, sweep, sweep_where};
