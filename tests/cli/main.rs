//! The command line, as far as it needs no host. `tests/cli_host` has the rest.

#![cfg(all(feature = "cli", target_os = "linux"))]

#[path = "../support/mod.rs"]
mod support;

mod inputs;
mod limits;
mod options;
mod outputs;
mod producers;
mod scratch;
mod text;
mod usage;

use self::support::mentions;
