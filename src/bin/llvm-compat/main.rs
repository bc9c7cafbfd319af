//! The `llvm-compat` program. It uses only the library's public API, and the build script's search.

mod archives;
mod arguments;
mod batch;
mod convert;
mod failure;
mod info;
mod input;
#[allow(dead_code)] // A part is for the build script.
#[path = "../../host/mod.rs"]
mod installs;
mod link;
mod losses;
#[cfg(unix)]
mod memory;
mod output;
mod process;
mod progress;
mod shim;
mod tools;
// Both offer the same functions; without a host they explain what is missing.
#[cfg_attr(not(feature = "llvm"), path = "no_host.rs")]
mod host;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use failure::Result;

fn main() -> ExitCode {
    process::notice_children();
    match host::serve_if_child().unwrap_or_else(|| execute(Arguments::of_process().command)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn execute(command: Command) -> Result<()> {
    match command {
        Command::Info(arguments) => info::info(&arguments),
        Command::Run(arguments) => host::run(&arguments),
        Command::Convert(arguments) => convert::convert(&arguments),
        Command::Link(arguments) => link::link(&arguments),
        Command::Shim(arguments) => shim::shim(&arguments),
        Command::Completions { shell } => output::print(arguments::completions(shell).as_bytes()),
    }
}
