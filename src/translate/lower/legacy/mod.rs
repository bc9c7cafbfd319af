//! The last step of lowering for the dialects before LLVM 5, which exist as text only.
//!
//! The tables of attributes, flags and intrinsics reach down to 3.2 by themselves. This is what
//! has another shape in those releases. What is merely spelt differently is the text writer's.

mod address_spaces;
mod instructions;
mod metadata;
mod symbols;

use super::Target;
use crate::Result;
use crate::translate::Report;
use crate::translate::model::Module;

pub(super) fn lower(module: &mut Module, target: &Target, report: &mut Report) -> Result<()> {
    symbols::lower(module, target, report)?;
    metadata::lower(module, target, report);
    instructions::lower(module, target)?;
    address_spaces::lower(module, target)
}
