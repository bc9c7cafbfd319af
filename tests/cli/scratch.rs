//! A folder in which the program under test runs. `tests/cli_host` uses this too.

#![allow(dead_code)] // Each test program uses its own part.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::mentions::assert_mentions;
use crate::support::{output, stdout, succeed, tool};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_llvm-compat");
/// A module with typed pointers, which exits with [`ANSWER_STATUS`].
pub const ANSWER: &str = include_str!("inputs/answer.ll");
pub const ANSWER_STATUS: Option<i32> = Some(42);

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder with `in.bc`: [`ANSWER`] as LLVM 22 writes it.
    pub fn with_answer() -> Self {
        let scratch = Self::new();
        scratch.assemble("llvm-22", ANSWER, "in.bc");
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn open(&self, name: &str) -> File {
        File::open(self.path(name)).unwrap()
    }

    /// The names of all files, hidden ones too.
    pub fn listing(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = entries.map(|name| name.to_string_lossy().into_owned()).collect();
        names.sort();
        names
    }

    /// The program, with arguments that spaces separate.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_clear();
        command
    }

    /// A shell script in which `"$0"` is the program.
    pub fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("bash");
        shell.args(["-c", script, PROGRAM]).current_dir(&self.0);
        shell
    }

    pub fn tool(&self, set: &str, program: &str, arguments: &str) -> Command {
        let mut command = tool(set, program);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    pub fn assemble(&self, llvm: &str, text: &str, name: &str) {
        let source = Self::new();
        source.write("module.ll", text);
        succeed(self.tool(llvm, "llvm-as", "-o").arg(name).stdin(source.open("module.ll")));
    }

    /// What that release makes of a file, which it must find valid.
    #[track_caller]
    pub fn as_read_by(&self, llvm: &str, name: &str) -> String {
        stdout(self.tool(llvm, "opt", "-S").arg(name))
    }

    /// The exit status of a module under that release's JIT.
    pub fn status_on(&self, llvm: &str, name: &str) -> Option<i32> {
        output(self.tool(llvm, "lli", "").arg(name)).status.code()
    }

    /// What the program writes to standard output; it must succeed.
    #[track_caller]
    pub fn bytes_from(&self, arguments: &str) -> Vec<u8> {
        succeed(&mut self.command(arguments)).stdout
    }

    #[track_caller]
    pub fn json_from(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_slice(&self.bytes_from(arguments)).unwrap()
    }
}

/// Checks that a command ends with `status`, writes no output, and explains itself with `parts`.
#[track_caller]
pub fn assert_fails(command: &mut Command, status: i32, parts: &[&str]) {
    let result = output(command);
    let errors = String::from_utf8_lossy(&result.stderr);
    assert_eq!(result.status.code(), Some(status), "{command:?}: {errors}");
    assert!(result.stdout.is_empty(), "{command:?} wrote output");
    assert_mentions(&errors, parts);
    assert!(!errors.contains("panicked") && !errors.contains(".rs:"), "{errors}");
}

/// Checks that `command` on `damaged.bc` ends in an orderly way for copies of `bitcode` that have a
/// bit flipped or their end cut off, and gives the messages of the refusals.
pub fn refusals_of_damaged(
    scratch: &Scratch,
    bitcode: &[u8],
    command: &str,
    tries: usize,
) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(7);
    let refusal = |attempt| {
        let (mut damaged, at) = (bitcode.to_vec(), random.usize(4..bitcode.len()));
        if attempt % 8 == 0 {
            damaged.truncate(at)
        } else {
            damaged[at] ^= 1 << random.u8(..8)
        }
        scratch.write("damaged.bc", damaged);
        let result = output(&mut scratch.command(command));
        let errors = String::from_utf8_lossy(&result.stderr).into_owned();
        assert!(
            matches!(result.status.code(), Some(0 | 1)),
            "byte {at}: {}\n{errors}",
            result.status
        );
        (!result.status.success()).then(|| {
            assert_mentions(&errors, &["llvm-compat: error: damaged.bc:"]);
            errors
        })
    };
    (0..tries).filter_map(refusal).collect()
}
