//! Rewrites what the dialect lacks. Each construct is kept, rewritten to something with the same
//! behaviour, dropped because it is only a hint (and counted), or refused by name.
//!
//! Tables come first: types, constants, metadata and declarations are each judged once, by id. One
//! sweep over the instructions then looks the verdicts up. Pointers are opaque throughout.

mod asm_goto;
mod atomics;
mod attachments;
mod attributes;
mod bit_vectors;
mod builder;
mod calls;
mod constants;
mod conventions;
mod debug;
mod flags;
mod freeze;
mod globals;
mod half;
mod instructions;
mod intrinsics;
mod layout;
mod legacy;
mod losses;
mod module_flags;
mod processors;
mod structors;
mod surveyed;
mod target;
mod triple;
mod types;
mod wide;

use self::attachments::Attachments;
use self::attributes::AttributeLists;
pub(crate) use self::builder::Builder;
use self::constants::ConstantCheck;
use self::debug::DebugRecords;
use self::flags::FlagFilter;
use self::intrinsics::Intrinsics;
pub(crate) use self::intrinsics::Use as IntrinsicUse;
use self::losses::Losses;
pub(crate) use self::target::Target;
pub(crate) use self::triple::Architecture;
use self::types::TypeCheck;
use super::dialect::Capability;
use super::model::{Body, Editor, GlobalId, Module, Op};
use super::read::Mark;
use super::{Options, Report};
use crate::error::{Error, Result};

/// The verdicts of the tables, and the count of what is dropped.
struct Lowering<'a> {
    target: &'a Target,
    types: TypeCheck,
    constants: ConstantCheck,
    intrinsics: Intrinsics,
    attributes: AttributeLists,
    attachments: Attachments,
    debug: DebugRecords,
    flags: FlagFilter,
    losses: Losses,
}

pub(crate) fn lower(module: &mut Module, options: &Options, report: &mut Report) -> Result<()> {
    let (target, source_layout) = &layout::lower(module, options.dialect)?;
    let mut losses = Losses::default();

    let debug = debug::lower(module, target, options.strip_debug, &mut losses);
    module_flags::lower(module, target, &mut losses);
    structors::lower(module, target);
    half::lower(module, target)?;
    constants::respell(module, target, &mut losses)?;
    let types = TypeCheck::new(module, target, options.format, source_layout);
    let constants = ConstantCheck::new(module, target, &types);
    let intrinsics = Intrinsics::plan(module, target, &types);
    let attachments = Attachments::new(module, target, &intrinsics, &mut losses);
    let (attributes, flags) = (AttributeLists::default(), FlagFilter::new(target));
    let mut lowering = Lowering {
        target,
        types,
        constants,
        intrinsics,
        attributes,
        attachments,
        debug,
        flags,
        losses,
    };

    module.for_each_body(|module, id, body| {
        lowering.lower_body(module, id, body).map_err(|error| blame(error, module, id))
    })?;
    // After the expansions, which make more of what these look for.
    intrinsics::quadruple::lower(module, target)?;
    half::round_results(module, target)?;
    bit_vectors::lower(module, target)?;
    // After the bodies, whose expansions declare functions.
    for id in module.global_ids() {
        lowering.lower_global(module, id).map_err(|error| blame(error, module, id))?;
    }

    lowering.attributes.count_losses(&mut lowering.losses);
    lowering.losses.add_to(report);
    if target.has(Capability::Bitcode) { Ok(()) } else { legacy::lower(module, target, report) }
}

/// Calls `lower` at every instruction of every function.
pub(crate) fn sweep(
    module: &mut Module,
    target: &Target,
    lower: impl FnMut(&mut Builder) -> Result<()>,
) -> Result<()> {
    sweep_where(module, target, |_| true, lower)
}

/// As [`sweep`], but only in the functions that `matters` picks.
fn sweep_where(
    module: &mut Module,
    target: &Target,
    matters: impl Fn(&Body) -> bool,
    mut lower: impl FnMut(&mut Builder) -> Result<()>,
) -> Result<()> {
    module.for_each_body(|module, id, body| {
        if !matters(body) {
            return Ok(());
        }
        let mut editor = Editor::new(module, body);
        while editor.advance().is_some() {
            // The `cmpxchg` of the oldest dialects is not one that the model's rules know.
            let is_checked = !matches!(editor.body[editor.current()].op, Op::CmpXchg { .. });
            let mark = Mark::of(&editor);
            lower(&mut Builder::new(&mut editor, target))
                .and_then(|()| if is_checked { mark.check(&editor) } else { Ok(()) })
                .map_err(|error| blame(error, editor.module, id))?;
        }
        Ok(())
    })
}

/// Says in which function or variable the refused construct is.
pub(crate) fn blame(error: Error, module: &Module, id: GlobalId) -> Error {
    let global = &module.globals[id];
    let sort = if global.as_function().is_some() { "function " } else { "" };
    error.context(format_args!("in {sort}{}", global.display_name()))
}
