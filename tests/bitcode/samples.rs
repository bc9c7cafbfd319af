//! The modules under `modules/`, which between them hold every record that is read.

use std::fs;
use std::sync::LazyLock;

use llvm_compat::Pointers;
use llvm_compat::translate::{Dialect, Format, Options};

use crate::readers::assemble;
use crate::support::project_path;

pub struct Sample {
    pub name: String,
    /// The release whose syntax it has, which ends its name.
    pub release: u32,
    pub bitcode: Vec<u8>,
}

pub static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let entries = fs::read_dir(project_path("tests/bitcode/modules")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let samples = paths.iter().map(|path| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let release = name.rsplit('.').next().unwrap().parse().unwrap();
        Sample { name, release, bitcode: assemble(release, &fs::read_to_string(path).unwrap()) }
    });
    samples.collect()
});

pub fn sample(name: &str) -> &'static [u8] {
    &SAMPLES.iter().find(|sample| sample.name == name).unwrap().bitcode
}

pub fn llvm(major: u32) -> Dialect {
    Dialect::llvm(major).unwrap()
}

/// Every dialect, in each of its formats and pointer modes.
pub fn every_output() -> Vec<Options> {
    let mut all = Vec::new();
    for dialect in Dialect::all() {
        for pointers in [Pointers::Typed, Pointers::Opaque] {
            if dialect.supports_pointers(pointers) {
                let options = Options::new(dialect).pointers(pointers);
                all.extend(dialect.supports_bitcode().then(|| options.clone()));
                all.push(options.format(Format::Text));
            }
        }
    }
    all
}
