//! What the integration tests share: installed tools, running commands, programs and judges.

#![allow(dead_code)] // Each test program uses its own part.

pub mod corpus;
pub mod mentions;
pub mod nvvm;
pub mod opencl;
pub mod readers;
pub mod same_module;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Mutex;

/// A path inside the checkout.
pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The prefix of a tool set that `ci/tool` knows, such as `llvm-7`; installs it if need be.
pub fn tool_prefix(name: &str) -> PathBuf {
    static PREFIXES: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut prefixes = PREFIXES.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let prefix = prefixes.entry(name.to_owned()).or_insert_with(|| {
        stdout(Command::new(project_path("ci/tool")).arg(name)).trim_end().into()
    });
    prefix.clone()
}

/// A command for `program` of the tool set `name`, such as `tool("llvm-7", "llc")`.
pub fn tool(name: &str, program: &str) -> Command {
    Command::new(tool_prefix(name).join("bin").join(program))
}

/// Runs a command to its end, whatever its exit status.
#[track_caller]
pub fn output(command: &mut Command) -> Output {
    match command.output() {
        Ok(output) => output,
        Err(error) => panic!("cannot start {command:?}: {error}"),
    }
}

/// Runs a command that must succeed.
#[track_caller]
pub fn succeed(command: &mut Command) -> Output {
    let output = output(command);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} ended with {}:\n{errors}", output.status);
    output
}

/// What a command that must succeed prints.
#[track_caller]
pub fn stdout(command: &mut Command) -> String {
    String::from_utf8_lossy(&succeed(command).stdout).into_owned()
}

/// Compiles `tests/support/NAME.c` with these further options of `cc`, and gives the program.
pub fn c_program(name: &str, options: &[&str]) -> PathBuf {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (fresh, program) = (folder.path().join(name), folder.path().with_file_name(name));
    let source = project_path(&format!("tests/support/{name}.c"));
    succeed(Command::new("cc").arg(source).arg("-o").arg(&fresh).args(options));
    // A rename, since another test process may be running the last one.
    std::fs::rename(fresh, &program).unwrap();
    program
}
