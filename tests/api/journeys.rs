//! What the tests of newer constructs share: the ways of a module through other forms, and refusals.

use std::fmt::Debug;

use llvm_compat::translate::{Format, Options};
use llvm_compat::{Dialect, ErrorKind, Module, ParseOptions, Result};

/// The module as it is when copied, linked, printed, and exported for an old and a new release.
pub fn copies(module: &Module) -> Result<Vec<Module>> {
    let parsing = ParseOptions::new().pointers(module.pointers());
    let mut linked = Module::with_pointers("linked", module.pointers())?;
    linked.link(module)?;
    let old = module.export(Options::new(Dialect::llvm(14)?).format(Format::Text))?;
    let new = module.export(Dialect::llvm(22)?)?;
    Ok(vec![
        module.try_clone()?,
        linked,
        Module::parse_with(module.to_string(), &parsing)?,
        Module::parse_with(&*old, &parsing)?,
        Module::parse_with(&*new, &parsing)?,
    ])
}

/// The call on the caller's line is refused with these words, and leaves the module as it was.
#[track_caller]
pub fn refuses<T: Debug>(
    module: &Module,
    kind: ErrorKind,
    words: &str,
    call: impl FnOnce() -> Result<T>,
) {
    let before = module.to_string();
    let error = call().unwrap_err();
    assert!(error.kind() == kind && error.message().contains(words), "{error:?}");
    assert_eq!(error.location().file(), std::panic::Location::caller().file(), "{error}");
    assert_eq!(module.to_string(), before, "{error}");
}
