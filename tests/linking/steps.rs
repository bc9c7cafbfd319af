//! The steps of a build, in a scratch folder.

use std::process::Command;

use crate::scratch::Scratch;
use crate::support::readers::full_run;
use crate::support::{project_path, stdout, succeed};

/// Linkers warn of modules whose triples differ, as those of two distributions do.
const DEBIAN: &str = "x86_64-pc-linux-gnu";

/// The tool set that has the clang of a release.
pub fn clang_of(release: u32) -> String {
    match release {
        13..=16 | 19 => format!("lto-{release}"),
        _ => format!("clang-{release}"),
    }
}

/// `all` in a full run, and else the sample.
pub fn sample_or<T>(sample: impl Into<Vec<T>>, all: impl IntoIterator<Item = T>) -> Vec<T> {
    if full_run() { all.into_iter().collect() } else { sample.into() }
}

impl Scratch {
    /// What a program of a tool set prints. It must succeed.
    #[track_caller]
    pub fn run(&self, set: &str, line: &str) -> String {
        let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
        stdout(&mut self.tool(set, program, arguments))
    }

    /// Compiles `source`, which becomes the file `name`, with the clang of a release.
    #[track_caller]
    pub fn compile(&self, release: u32, name: &str, source: &str, options: &str) {
        self.write(name, source);
        self.run(&clang_of(release), &format!("clang -c {name} --target={DEBIAN} {options}"));
    }

    /// Copies a file from `tests/linking/inputs`.
    pub fn take(&self, name: &str) {
        let source = project_path("tests/linking/inputs").join(name);
        std::fs::copy(source, self.path(name)).unwrap();
    }

    /// What a program in this folder prints. It must succeed.
    #[track_caller]
    pub fn printed_by(&self, name: &str) -> String {
        stdout(&mut Command::new(self.path(name)))
    }

    /// The machine code of one function of a program.
    pub fn code_of(&self, program: &str, function: &str) -> String {
        let code = self
            .run("llvm-22", &format!("llvm-objdump --disassemble-symbols={function} {program}"));
        assert!(code.contains(&format!("<{function}>:")), "{code}");
        code
    }

    /// What `llvm-compat convert` says. It must succeed.
    #[track_caller]
    pub fn convert(&self, arguments: &str) -> String {
        let said = succeed(&mut self.command(&format!("convert {arguments}"))).stderr;
        String::from_utf8(said).unwrap()
    }
}
