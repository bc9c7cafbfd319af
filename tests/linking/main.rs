//! Linking across releases: archives, embedded bitcode, ThinLTO, module flags and `link`.

#![cfg(all(feature = "cli", target_os = "linux"))]

#[path = "../cli/scratch.rs"]
mod scratch;
#[path = "../support/mod.rs"]
mod support;

mod module_flags;
mod steps;

use self::support::mentions;
