//! The translator's picture of a module: arenas and 32-bit ids, with no use lists.
//!
//! Types, constants and attributes are interned, so equal ids mean equal things. Nothing is ever
//! freed: the writers emit only what globals and named metadata lead to. A pass takes one function
//! body out of the module ([`Module::for_each_body`]), which leaves it free to intern while it
//! edits, and rewrites it in one sweep with an `Editor`.

mod arena;
mod assembly;
mod attributes;
mod body;
mod branches;
mod by_value;
mod cfg;
mod constants;
mod dominators;
mod edits;
mod globals;
mod instructions;
mod layout;
pub(crate) mod limits;
mod mangling;
mod metadata;
mod module;
mod signatures;
mod slots;
mod summary;
mod types;
mod value;

pub(crate) use arena::*;
pub(crate) use assembly::*;
pub(crate) use attributes::*;
pub(crate) use body::*;
pub(crate) use branches::*;
pub(crate) use by_value::*;
pub(crate) use cfg::*;
pub(crate) use constants::*;
pub(crate) use dominators::*;
pub(crate) use globals::*;
pub(crate) use instructions::*;
pub(crate) use layout::*;
pub(crate) use mangling::*;
pub(crate) use metadata::*;
pub(crate) use module::*;
pub(crate) use signatures::*;
pub(crate) use slots::*;
pub(crate) use summary::*;
pub(crate) use types::*;
pub(crate) use value::*;
