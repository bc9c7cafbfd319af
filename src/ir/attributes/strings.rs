//! The string attributes of functions that LLVM interprets, and the values that it can take.

use crate::error::{Result, fail};

enum Values {
    OneOf(&'static [&'static str]),
    /// A decimal number within these bounds.
    Number(u32, u32),
    /// Those that pass a test, and their description.
    Passing(fn(&str) -> bool, &'static str),
}

/// LLVM writes this many instructions, so a count near its own limit exhausts the memory.
const MOST_NOPS: u32 = 65535;

const INSTRUMENTERS: &[&str] = &[
    "",
    "mcount",
    ".mcount",
    "_mcount",
    "__mcount",
    "\u{1}mcount",
    "\u{1}_mcount",
    "llvm.arm.gnu.eabi.mcount",
    "__cyg_profile_func_enter",
    "__cyg_profile_func_enter_bare",
    "__cyg_profile_func_exit",
];

#[rustfmt::skip]
const ZEROED_REGISTERS: &[&str] = &[
    "skip", "used", "used-arg", "used-gpr", "used-gpr-arg", "all", "all-arg", "all-gpr",
    "all-gpr-arg",
];

fn values_of(key: &str) -> Option<Values> {
    use Values::{Number, OneOf, Passing};
    Some(match key {
        "frame-pointer" => OneOf(&["all", "non-leaf", "none", "reserved", "non-leaf-no-reserve"]),
        "sign-return-address" => OneOf(&["all", "non-leaf", "none"]),
        "sign-return-address-key" => {
            let is_key = |key: &str| ["a_key", "b_key"].contains(&&*key.to_ascii_lowercase());
            Passing(is_key, "`a_key` or `b_key`")
        }
        "zero-call-used-regs" => OneOf(ZEROED_REGISTERS),
        "instrument-function-entry"
        | "instrument-function-entry-inlined"
        | "instrument-function-exit"
        | "instrument-function-exit-inlined" => OneOf(INSTRUMENTERS),
        "patchable-function-entry" | "patchable-function-prefix" => Number(0, MOST_NOPS),
        "warn-stack-size" => Number(0, u32::MAX),
        "reciprocal-estimates" => {
            Passing(are_estimates, "a list of operations, each perhaps with `:` and one digit")
        }
        _ => return None,
    })
}

fn are_estimates(list: &str) -> bool {
    list.split(',').all(|estimate| match estimate.split_once(':') {
        Some((name, steps)) => !name.is_empty() && matches!(steps.as_bytes(), [b'0'..=b'9']),
        None => !estimate.is_empty() || list.is_empty(),
    })
}

#[track_caller]
pub(super) fn check(key: &str, value: &str) -> Result<()> {
    let wanted = match values_of(key) {
        Some(Values::OneOf(values)) if !values.contains(&value) => format!("one of {values:?}"),
        Some(Values::Number(least, most))
            if !value.parse().is_ok_and(|number| (least..=most).contains(&number)) =>
        {
            format!("a number from {least} to {most}")
        }
        Some(Values::Passing(passes, words)) if !passes(value) => words.to_owned(),
        _ => return Ok(()),
    };
    fail!(InvalidArgument, "the attribute `{key}` takes {wanted}, not {value:?}")
}
