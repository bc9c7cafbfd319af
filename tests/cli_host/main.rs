//! The parts of the command line that depend on the host. They run in every cell of the matrix.

#![cfg(all(feature = "llvm", feature = "cli", target_os = "linux"))]

#[path = "../support/corpus.rs"]
mod corpus;
#[path = "../support/mentions.rs"]
mod mentions;
#[path = "../support/readers.rs"]
mod readers;
#[path = "../cli/scratch.rs"]
mod scratch;
#[path = "../support/mod.rs"]
mod support;

mod reading;
mod running;
