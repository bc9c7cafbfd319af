//! The text parser, the text writer and the dialects before LLVM 5, judged by the real tools.

#[path = "../support/mod.rs"]
mod support;

mod data;
mod fidelity;
mod grammar;
mod legacy;
mod odd_input;
#[cfg(feature = "cli")]
mod producers;
mod programs;
mod reading;
#[cfg(feature = "unstable-internals")]
mod round_trips;

use self::support::{corpus, readers};
use std::fmt::Display;

use llvm_compat::translate::{Format, Options, Output, convert};
use readers::{Subject, Verdict};

fn try_convert(bitcode: &[u8], dialect: impl Display) -> llvm_compat::Result<Output> {
    convert(bitcode, Options::new(dialect.to_string().parse()?).format(Format::Text))
}

/// Our text for a dialect. It is ASCII, whatever the module's names and strings hold.
fn text(bitcode: &[u8], dialect: impl Display) -> Verdict<String> {
    let output = try_convert(bitcode, dialect).map_err(|error| error.to_string())?;
    assert!(output.is_ascii());
    Ok(String::from_utf8(output.into_bytes()).unwrap())
}

/// What the release's own `llvm-dis` prints.
fn disassemble(release: impl Display, bitcode: &[u8]) -> String {
    Subject::new(release, bitcode).disassemble().unwrap()
}
