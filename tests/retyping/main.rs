//! Opaque pointers become typed ones that real releases accept, and back.

#[path = "../support/mod.rs"]
mod support;

mod casts;
mod count;
mod declared;
mod libraries;
mod programs;
mod random;
mod scale;

use self::support::{corpus, readers};
use llvm_compat::translate::{Dialect, Options, convert};
use readers::{Subject, Verdict};

fn dialect(release: u32) -> Dialect {
    Dialect::llvm(release).unwrap()
}

/// The converted module before the tools of `release`, whose verifier has passed it.
fn converted(bitcode: &[u8], release: u32, options: impl Into<Options>) -> Verdict<Subject> {
    let output = convert(bitcode, options).map_err(|error| error.to_string())?;
    let subject = Subject::new(release, &output);
    subject.verify()?;
    Ok(subject)
}

/// What LLVM 14 makes of the module once it is converted for that release.
#[track_caller]
fn typed_text(bitcode: &[u8]) -> String {
    converted(bitcode, 14, dialect(14)).unwrap().disassemble().unwrap()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
