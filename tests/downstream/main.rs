//! What users of the crate go through: real crates outside the checkout, built by Cargo against
//! real LLVMs. `ci/test downstream` runs this; most of it only under `--full`.

#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod dependents;
mod embedding;
mod jobs;
mod manual;
mod origins;
mod packaging;
mod project;
mod scripts;
mod setups;
mod tour;

use self::support::{mentions, readers};
