//! The steps of a build, in a scratch folder.

use crate::scratch::Scratch;
use crate::support::readers::full_run;
use crate::support::{stdout, succeed};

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
        self.run(&clang_of(release), &format!("clang -c {name} {options}"));
    }

    /// What `llvm-compat convert` says. It must succeed.
    #[track_caller]
    pub fn convert(&self, arguments: &str) -> String {
        let said = succeed(&mut self.command(&format!("convert {arguments}"))).stderr;
        String::from_utf8(said).unwrap()
    }
}
