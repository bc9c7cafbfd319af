//! The cases under this folder: modules that say at their top how they are converted and what must
//! come of it. docs/cases.md has the format.

#[path = "../support/mod.rs"]
mod support;

mod case;
mod checks;
mod families;
mod outcome;

use self::case::Case;
use self::support::readers::check_all;

/// With `LLVM_COMPAT_CASES` set, only the cases whose path has that text.
#[test]
fn every_case_ends_as_it_says() {
    let wanted = std::env::var("LLVM_COMPAT_CASES").unwrap_or_default();
    let cases = Case::all().into_iter().filter(|case| case.name.contains(&wanted));
    check_all(cases.map(|case| (case.name.clone(), case)), |case| {
        outcome::compare_or_bless(&case)?;
        case.runs.iter().try_for_each(|run| checks::judge(&case, run))
    });
}
