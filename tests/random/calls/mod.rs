//! The calls that a program makes. Each file has a table of them for its subject.

mod assembly;
mod attributes;
mod constants;
mod control;
mod debug;
mod debug_nodes;
mod editing;
mod imports;
mod instructions;
mod intrinsics;
mod metadata;
mod named_attributes;
mod properties;
mod runtimes;
mod symbols;

use std::sync::LazyLock;

use llvm_compat::Result;

use crate::scene::Scene;

/// A few calls of the API that belong together. Even if one is refused, it leaves the builder at
/// the end of an open block, and every other block finished.
pub type Call = for<'m> fn(&Scene<'m>) -> Result<()>;

/// Each with its name and its weight.
const SUBJECTS: &[(&str, usize, &[Call])] = &[
    ("instructions", 10, instructions::CALLS),
    ("control", 3, control::CALLS),
    ("intrinsics", 2, intrinsics::CALLS),
    ("attributes", 3, attributes::CALLS),
    ("metadata", 3, metadata::CALLS),
    ("symbols", 3, symbols::CALLS),
    ("constants", 2, constants::CALLS),
    ("imports", 1, imports::CALLS),
    ("properties", 1, properties::CALLS),
    ("assembly", 1, assembly::CALLS),
    ("debug", 1, debug::CALLS),
    ("editing", 2, editing::CALLS),
    ("named_attributes", 1, named_attributes::CALLS),
    ("runtimes", 1, runtimes::CALLS),
    ("debug_nodes", 1, debug_nodes::CALLS),
];

pub fn make_one(scene: &Scene<'_>) -> Result<()> {
    static WEIGHTED: LazyLock<Vec<&[Call]>> = LazyLock::new(|| {
        // This makes a search of one subject, such as that of new calls, much shorter.
        let favourite = std::env::var("LLVM_COMPAT_TEST_SUBJECT").unwrap_or_default();
        let weighted =
            |&(name, weight, calls)| vec![calls; if name == favourite { 60 } else { weight }];
        SUBJECTS.iter().flat_map(weighted).collect()
    });
    scene.dice.pick(scene.dice.pick(&WEIGHTED))(scene)
}
