//! One attribute or operand bundle at a time, for the LLVM-backed half, which takes any by its name.

use crate::Pointers;
use crate::error::{Result, fail};
use crate::translate::bitcode::records::memory;
pub(crate) use crate::translate::catalog::names::SINGLE_BUNDLES;
use crate::translate::catalog::names::{assumption_releases, bundle_releases};
use crate::translate::catalog::{ALLOCATION_KINDS, LossClass, Release};
pub(crate) use crate::translate::catalog::{
    AttrForm, AttrKind, AttrPlaces, AttrTypes, EXCLUSIVE_ATTRIBUTES, ON_ONE_PARAMETER,
    PASSING_ATTRIBUTES, Passing,
};
use crate::translate::dialect::{Dialect, Target};
use crate::translate::model::{AttrSlot, Attribute, Module};
use crate::translate::passes::lower::lower_attribute;
use crate::translate::text::read::read_attribute;
use crate::translate::text::write::write_attribute;

/// The mark of a coroutine before it had an attribute of its own.
pub(crate) const OLD_COROUTINE_MARK: &str = "coroutine.presplit";

/// The last release in which a target's own memory is part of the inaccessible memory.
const BEFORE_TARGET_MEMORY: Release = Release::major(21);

/// Reads the text of any release. The id of a type in the result means nothing.
pub(crate) fn parse(text: &str) -> Result<Attribute> {
    let release = if text.contains("target_mem") { Release::NEWEST } else { BEFORE_TARGET_MEMORY };
    Ok(match read_attribute(text.as_bytes(), release)? {
        Attribute::String { key, .. } if *key == *OLD_COROUTINE_MARK.as_bytes() => {
            Attribute::Flag(AttrKind::PresplitCoroutine)
        }
        other => other,
    })
}

/// Writes one that has no type, in a dialect that has it.
pub(crate) fn spell(attribute: &Attribute, dialect: Dialect) -> String {
    let module = Module::new(Release::NEWEST.major_number(), Pointers::Opaque);
    String::from_utf8_lossy(&write_attribute(&module, dialect, attribute)).into_owned()
}

/// Writes one that has no type, so that [`parse`] reads it back.
pub(crate) fn spell_newest(attribute: &Attribute) -> String {
    let release = match *attribute {
        Attribute::Int(AttrKind::Memory, effects)
            if effects == memory::add_target(memory::remove_target(effects)) =>
        {
            BEFORE_TARGET_MEMORY
        }
        _ => Release::NEWEST,
    };
    spell(attribute, Dialect::of_release(release))
}

/// What stands for it in a dialect. Only a hint may be lost.
pub(crate) fn lower(
    attribute: &Attribute,
    slot: AttrSlot,
    dialect: Dialect,
    triple: &str,
) -> Result<Vec<Attribute>> {
    let mut module = Module::new(Release::NEWEST.major_number(), Pointers::Opaque);
    module.triple = triple.to_owned();
    let mut target = Target::new(&module, dialect)?;
    // The user means the attribute as the dialect does, if that has it.
    if attribute.kind().is_some_and(|kind| target.within(kind.releases(slot.place()))) {
        target.source = dialect.release();
    }
    let refusal = match lower_attribute(&target, slot, attribute) {
        Ok((lowered, dropped)) if dropped.iter().all(|loss| loss.0 == LossClass::Hint) => {
            return Ok(lowered);
        }
        _ => spell_newest(attribute),
    };
    fail!(Unsupported, "LLVM {dialect} lacks the attribute `{refusal}`, which is more than a hint")
}

/// What is wrong with its value, by the rules of the newest release.
pub(crate) fn fault_of_value(attribute: &Attribute) -> Option<&'static str> {
    let halves = |both: u64| ((both >> u32::BITS) as u32, both as u32);
    let (is_valid, rule) = match *attribute {
        Attribute::Int(AttrKind::AllocSize, both) => {
            let (size, count) = halves(both);
            (size != count, "names one parameter, or two that differ")
        }
        Attribute::Int(AttrKind::VScaleRange, both) => {
            let (least, most) = halves(both);
            let is_bounded = most.is_power_of_two() && least <= most;
            (
                least.is_power_of_two() && (most == 0 || is_bounded),
                "takes powers of two in rising order, or 0 as the second",
            )
        }
        Attribute::Int(AttrKind::AllocKind, bits) => (
            is_allocation_kind(bits),
            "takes `free` alone, or `alloc` or `realloc` with at most one of `zeroed` and \
             `uninitialized`",
        ),
        Attribute::Int(AttrKind::NoFpClass | AttrKind::DeadOnReturn, number) => {
            (number != 0, "promises nothing with 0")
        }
        Attribute::Range { ref lower, ref upper, .. } => {
            (lower != upper, "needs bounds that differ")
        }
        Attribute::Initializes(ref runs) => (
            !runs.is_empty()
                && runs.iter().all(|(start, end)| start < end)
                && runs.windows(2).all(|pair| pair[0].1 < pair[1].0),
            "takes runs of bytes in rising order, with a gap between them",
        ),
        _ => return None,
    };
    (!is_valid).then_some(rule)
}

fn is_allocation_kind(bits: u64) -> bool {
    let count = |names: &[&str]| {
        let is_set = |kind: &&(u64, &str)| bits & kind.0 != 0 && names.contains(&kind.1);
        ALLOCATION_KINDS.iter().filter(is_set).count()
    };
    count(&["alloc", "realloc", "free"]) == 1
        && count(&["free", "zeroed", "uninitialized"]) <= 1
        && count(&["free", "aligned"]) <= 1
}

/// Whether a release knows the tag of a bundle, on `llvm.assume` or on another call.
pub(crate) fn has_bundle(tag: &str, is_assumption: bool, major: u32) -> bool {
    let releases = match tag {
        _ if !is_assumption => bundle_releases(tag.as_bytes()),
        // Every host takes the name of an attribute there, even if it makes no use of it.
        _ if AttrKind::from_name(tag.as_bytes()).is_some() => return true,
        _ => assumption_releases(tag.as_bytes()),
    };
    releases.contains(Release::major(major as u16))
}
