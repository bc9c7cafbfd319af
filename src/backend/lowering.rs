//! Rewrites, just before code generation, what the host's back end cannot compile and a newer one
//! can. The translator has the lowerings and knows which release needs them. Few modules do, and only
//! those go through it.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::{Target, large_values, wide_integers};
use crate::error::Result;
use crate::ir::for_host;
use crate::translate::{self, BFloats};
use crate::{Attribute, Function, Module, Type, TypeKind, sys};

/// Whether a target needs an expansion of each intrinsic that it has met, under its full name.
#[derive(Default)]
pub(super) struct Expansions(Mutex<HashMap<String, bool>>);

/// The module has the target's layout, and pointers that the host's passes take.
#[track_caller]
pub(super) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    // SAFETY: the module is live.
    let survey_of = |module: &Module| unsafe { sys::lc_module_survey(module.raw()) };
    let mut survey = survey_of(module);
    if survey.has_wide_conversions || survey.has_wide_divisions {
        wide_integers::lower(module)?;
        survey = survey_of(module);
    }
    large_values::lower(module, survey.most_scalars)?;
    if is_x86(target.triple()) {
        keep_soft_floats_from_vectors(module, target)?;
    } else if ["arm", "thumb"].iter().any(|name| module.architecture().starts_with(name)) {
        keep_soft_floats_from_neon(module, target)?;
    }

    let bfloats = match bfloats_of(target.triple()) {
        _ if !survey.has_bfloat => BFloats::Computed,
        // The JIT has helpers that round only `float` and `double`.
        BFloats::Computed if target.is_for_jit() && survey.rounds_wide_to_bfloat => BFloats::Stored,
        // Back ends go by way of a `float`, and so round twice.
        BFloats::Computed if survey.rounds_int_to_bfloat => BFloats::Stored,
        support => support,
    };
    let is_too_wide = (survey.has_wide_divisions || survey.has_wide_conversions)
        && !sys::compat::DIVIDES_ANY_WIDTH;
    let is_miscalled = survey.has_fp128_maths
        && !sys::compat::X86_CALLS_FP128_MATHS
        && module.architecture() == "x86_64";
    let is_needed = is_too_wide
        || is_miscalled
        || bfloats != BFloats::Computed
        || survey.has_half && !sys::compat::HALF_HELPERS_ARE_STANDARD
        || module.functions().any(|function| needs_expansion(function, target));
    if !is_needed {
        return Ok(());
    }
    match module.twin_through(for_host(module.pointers())?.for_back_end(bfloats)) {
        Ok(lowered) => module.replace_by(lowered),
        Err(error) if is_too_wide || is_miscalled => return Err(error),
        // The back end may cope with this use after all, and says so if it does not.
        Err(_) => {}
    }
    Ok(())
}

fn is_x86(triple: &str) -> bool {
    ["x86_64", "i386", "i486", "i586", "i686"].iter().any(|name| triple.starts_with(name))
}

/// With floats in software and SSE still on, the x86 back end looks for ever for a vector type in
/// which to copy memory.
#[track_caller]
fn keep_soft_floats_from_vectors(module: &Module, target: &Target) -> Result<()> {
    for function in soft_float_functions(module, target) {
        function.attributes().add(Attribute::NoImplicitFloat)?;
    }
    Ok(())
}

/// With floats in software and NEON still on, the ARM back end gives up on a vector of them, or on
/// the oldest host never ends.
#[track_caller]
fn keep_soft_floats_from_neon(module: &Module, target: &Target) -> Result<()> {
    let is_floats = |ty: Type<'_>| ty.lanes().is_some() && ty.lane().kind() == TypeKind::Float;
    for function in soft_float_functions(module, target) {
        let results = function.blocks().flat_map(|block| block.instructions()).map(|it| *it);
        if function.params().chain(results).any(|value| is_floats(value.ty())) {
            let own = function.attributes().string("target-features");
            let features = format!("{},-neon", own.as_deref().unwrap_or(target.features()));
            let features = Attribute::String("target-features", features.trim_start_matches(','));
            function.attributes().add(features)?;
        }
    }
    Ok(())
}

fn soft_float_functions<'m>(module: &'m Module, target: &Target) -> Vec<Function<'m>> {
    const SOFT: &str = "+soft-float";
    // The first Thumb has no instructions for floats, whatever features are asked for.
    let lacks_floats = ["thumbv4", "thumbv5", "thumbv6m", "thumbv8m.base"]
        .iter()
        .any(|name| target.triple().starts_with(name));
    let is_soft = |function: &Function<'_>| {
        let attributes = function.attributes();
        lacks_floats
            || target.features().contains(SOFT)
            || attributes.string("use-soft-float").is_some_and(|value| value == "true")
            || attributes.string("target-features").is_some_and(|list| list.contains(SOFT))
    };
    module.functions().filter(|function| !function.is_declaration()).filter(is_soft).collect()
}

fn bfloats_of(triple: &str) -> BFloats {
    let is = |names: &[&str]| names.iter().any(|name| triple.starts_with(name));
    let computes = if is_x86(triple) {
        sys::compat::X86_COMPUTES_BFLOAT
    } else {
        is(&["aarch64", "arm64", "riscv", "nvptx", "amdg"]) && sys::compat::MORE_COMPUTE_BFLOAT
    };
    if computes {
        BFloats::Computed
    } else if sys::compat::ALL_STORE_BFLOAT || is(&["aarch64", "arm", "thumb"]) {
        BFloats::Stored
    } else {
        BFloats::Unknown
    }
}

fn needs_expansion(function: Function<'_>, target: &Target) -> bool {
    if !function.is_reserved() {
        return false;
    }
    let mut known = target.expansions().0.lock().unwrap_or_else(PoisonError::into_inner);
    *known.entry(function.name()).or_insert_with_key(|name| {
        // SAFETY: the type is live.
        let ty = sys::text(|text| unsafe { sys::lc_type_print(function.value_type().raw(), text) });
        let Some((result, params)) = ty.split_once(" (") else { return false };
        let (triple, layout) = (target.triple(), target.data_layout());
        let declaration = format!(
            "target datalayout = \"{layout}\" target triple = \"{triple}\" declare {result} @\"{name}\"({params}"
        );
        for_host(function.module().pointers())
            .is_ok_and(|host| translate::expands_for_back_end(declaration.as_bytes(), &host))
    })
}
