//! Rewrites what the dialect lacks. Each construct is kept, rewritten to something with the same
//! behaviour, dropped because it is only a hint (and counted), or refused by name.
//!
//! Tables come first: types, constants, metadata and declarations are each judged once, by id. One
//! sweep over the instructions then looks the verdicts up. Pointers are opaque throughout.

pub(crate) mod asm_goto;
mod atomic_calls;
mod atomics;
mod attachments;
mod attributes;

mod calls;
pub(crate) mod constants;
pub(crate) mod coroutines;

pub(crate) mod debug;
mod flags;
mod freeze;
pub(crate) mod funclets;
mod globals;

mod instructions;
mod intrinsics;

pub(crate) mod module_flags;

pub(crate) mod objective_c;
pub(crate) mod preserving;
pub(crate) mod statepoints;
pub(crate) mod structors;
pub(crate) mod summary;

mod wide;

use self::attachments::Attachments;
use self::attributes::AttributeLists;
pub(crate) use self::attributes::lower_attribute;
use self::constants::ConstantCheck;
use self::debug::DebugRecords;
use self::flags::FlagFilter;
use self::intrinsics::Intrinsics;
pub(crate) use self::intrinsics::{
    FloatFormat, IntrinsicCall, call_library, expands_any, library_expansion, mark_vendors,
};
use crate::error::Result;
use crate::translate::dialect::{Capability, Row, Target};
use crate::translate::model::{DataLayout, Module};
use crate::translate::options::Format;
use crate::translate::rewrite::Losses;
use crate::translate::verify::LackingTypes;

/// The verdicts of the tables, and the count of what is dropped.
struct Lowering<'a> {
    target: &'a Target,
    types: LackingTypes,
    constants: ConstantCheck,
    intrinsics: Intrinsics,
    attributes: AttributeLists,
    attachments: Attachments,
    debug: DebugRecords,
    flags: FlagFilter,
    losses: &'a mut Losses,
}

/// Lowers the instructions, and then the globals.
pub(crate) fn lower(
    module: &mut Module,
    target: &Target,
    format: Format,
    source_layout: &DataLayout,
    debug: DebugRecords,
    losses: &mut Losses,
) -> Result<()> {
    let types = LackingTypes::new(module, target, format, source_layout);
    let constants = ConstantCheck::new(module, target, &types);
    let intrinsics = Intrinsics::plan(module, target, &types);
    let attachments = Attachments::new(module, target, &intrinsics, losses);
    let mut lowering = Lowering {
        target,
        types,
        constants,
        intrinsics,
        attributes: AttributeLists::default(),
        attachments,
        debug,
        flags: FlagFilter::new(target),
        losses,
    };
    module.for_each_body(|module, id, body| lowering.lower_body(module, id, body))?;
    // After the bodies, whose expansions declare functions.
    for id in module.global_ids() {
        lowering.lower_global(module, id)?;
    }
    if !target.has(Capability::AssemblyProperties) {
        let count = module.asm_properties.drain(..).map(|it| it.pairs.len() as u64).sum();
        lowering.losses.add_named(Capability::AssemblyProperties.description(), count);
    }
    lowering.flags.count_losses(lowering.losses);
    lowering.attributes.count_losses(lowering.losses);
    lowering.attachments.count_losses(lowering.losses);
    self::debug::clear_lacking_nodes(module, target);
    Ok(())
}
