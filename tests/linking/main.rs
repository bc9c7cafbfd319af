//! Linking across releases: archives, embedded bitcode, ThinLTO, module flags and `link`.

#![cfg(all(feature = "cli", target_os = "linux"))]

#[path = "../cli/scratch.rs"]
mod scratch;
#[path = "../support/mod.rs"]
mod support;

mod archives;
mod embedded;
mod link;
mod module_flags;
mod options;
mod steps;
mod summaries;
mod toolchains;

use self::support::mentions;
