//! Parsing, linking, targets, passes and the JIT, in each pointer mode of the host.

#![cfg(feature = "llvm")]

#[path = "../support/mod.rs"]
mod support;

mod failures;
mod jit;
mod linking;
mod machine;
mod parsing;
mod passes;
mod programs;
mod routines;
mod targets;
mod threads;
mod variadic;

use self::support::corpus;
use std::fmt::Debug;

use llvm_compat::{Error, ErrorKind, Jit, Module, ParseOptions, Pointers, Result};

fn modes() -> impl Iterator<Item = Pointers> {
    Pointers::available().iter().copied()
}

fn is_full_run() -> bool {
    std::env::var_os("LLVM_COMPAT_TEST_FULL").is_some()
}

/// Every host reads text with typed pointers, in either mode.
#[track_caller]
fn parse(input: impl AsRef<[u8]>, pointers: Pointers) -> Module {
    Module::parse_with(input, &ParseOptions::new().pointers(pointers)).unwrap()
}

#[track_caller]
fn status_of(module: Module) -> i32 {
    let jit = Jit::new().unwrap();
    jit.add(module).unwrap();
    // SAFETY: the programs of these tests are sound.
    unsafe { jit.run_main(&["test"]) }.unwrap()
}

#[track_caller]
fn refusal<T: Debug>(result: Result<T>, kind: ErrorKind, mentions: &[&str]) -> Error {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.location().file().starts_with("tests/backend"), "{error}");
    for mention in mentions {
        assert!(error.message().contains(mention), "no {mention:?} in: {error}");
    }
    error
}

/// The bitcode of `tests/backend/sources/NAME` from a clang.
fn compile(clang: &str, name: &str, options: &[&str]) -> Vec<u8> {
    let source = support::project_path("tests/backend/sources").join(name);
    let mut command = support::tool(clang, "clang");
    if machine::is_emulated() {
        command.arg(format!("--target={}", llvm_compat::Target::host_triple()));
    }
    support::succeed(command.args(options).args(["-c", "-emit-llvm", "-o", "-"]).arg(source)).stdout
}
