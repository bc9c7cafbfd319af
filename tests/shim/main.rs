//! The shim, judged against the real guests. `ci/test shim` runs this; all pairs only under `--full`.

#![cfg(target_os = "linux")]

#[path = "../downstream/project.rs"]
#[allow(dead_code)] // The downstream tests use the rest.
mod project;
#[path = "../support/mod.rs"]
mod support;

mod command;
mod functions;
mod inkwell;
mod input;
mod linking;
mod pairs;
mod registry;
mod tools;

use self::support::{corpus, mentions, readers};
