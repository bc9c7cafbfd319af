//! The rules of the IR.

mod lacking_types;
mod types;
pub(crate) mod typing;

pub(crate) use lacking_types::LackingTypes;
pub(crate) use types::*;
