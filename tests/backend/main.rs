//! Parsing, linking, targets, passes and the JIT, in each pointer mode of the host.

#![cfg(feature = "llvm")]

#[path = "../support/mod.rs"]
mod support;

mod error_data;
mod failures;
mod interpreted;
mod jit;
mod jit_memory;
mod jit_objects;
mod jit_tools;
mod linking;
mod lowering;
mod machine;
mod parsing;
mod pass_control;
mod passes;
mod process;
mod programs;
mod recording;
mod remarks;
mod routines;
mod target_limits;
mod targets;
mod threads;
mod variadic;

use self::support::corpus;
use std::fmt::Debug;
use std::process::Command;

use llvm_compat::{Error, ErrorKind, Jit, Module, ParseOptions, Pointers, Result};

/// Those of the host, or only the default where another run has been through them.
fn modes() -> impl Iterator<Item = Pointers> {
    let is_one = std::env::var_os("LLVM_COMPAT_TEST_ONE_MODE").is_some();
    Pointers::available()
        .iter()
        .copied()
        .filter(move |&mode| !is_one || mode == Pointers::default())
}

fn is_full_run() -> bool {
    std::env::var_os("LLVM_COMPAT_TEST_FULL").is_some()
}

const ALONE: &str = "LLVM_COMPAT_TEST_ALONE";

/// The command that runs one test in a process of its own, where [`is_alone`] holds.
fn alone(test: &str) -> Command {
    let mut command = machine::command(std::env::current_exe().unwrap());
    command.args(["--exact", test, "--nocapture"]).env(ALONE, "1");
    // Freed memory would count as allocated while a thread caches it.
    command.env("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");
    command
}

fn is_alone() -> bool {
    std::env::var_os(ALONE).is_some()
}

/// True in the test's own process. Elsewhere it starts that, and checks that the test passes there.
fn runs_alone(test: &str) -> bool {
    if !is_alone() {
        let report = support::stdout(&mut alone(test));
        assert!(report.contains("1 passed"), "{report}");
        print!("{report}");
    }
    is_alone()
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
