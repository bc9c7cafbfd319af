//! The build script's decisions, on made-up machines whose `llvm-config` is a shell script.
//! `tests/downstream` does the same through Cargo, with real LLVMs.

#![cfg(unix)]

#[path = "../../src/build_script/mod.rs"]
mod build_script;
#[allow(dead_code, missing_docs)] // The parts that run a compiler are tested through Cargo.
#[path = "../../src/host/mod.rs"]
mod host;
#[path = "../support/mod.rs"]
mod support;

mod choosing;
mod linking;
mod machine;
mod refusals;

use self::support::mentions;
