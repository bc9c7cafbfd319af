//! The parts of the command line that depend on the host. They run in every cell of the matrix.

#![cfg(all(feature = "llvm", feature = "cli", target_os = "linux"))]

#[path = "../cli/scratch.rs"]
mod scratch;
#[path = "../support/mod.rs"]
mod support;

mod child;
mod reading;
mod running;

use self::support::{corpus, mentions, readers};
