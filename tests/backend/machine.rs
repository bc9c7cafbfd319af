//! Linking and running programs for the machine that the tests were built for. Under
//! `ci/test aarch64` that is an emulated one, while every tool is the build machine's.

#![allow(dead_code)] // Each test program uses its own part.

use std::env::consts::ARCH;
use std::ffi::{OsStr, OsString};
use std::process::Command;

fn emulator() -> Option<OsString> {
    std::env::var_os("LLVM_COMPAT_TEST_EMULATOR")
}

pub fn is_emulated() -> bool {
    emulator().is_some()
}

/// The C++ compiler, which links C as well.
pub fn linker() -> Command {
    Command::new(if is_emulated() { format!("{ARCH}-linux-gnu-g++") } else { "c++".into() })
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let Some(emulator) = emulator() else { return Command::new(program) };
    let mut command = Command::new(emulator);
    command.arg(program);
    command
}
