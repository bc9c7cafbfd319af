//! The reader and the writer of bitcode: against each release's own, and on files that are oddly
//! saved, damaged or huge.

#[path = "../support/mod.rs"]
mod support;

mod built;
mod damage;
mod files;
mod growth;
mod limits;
mod mutation;
mod newest;
mod round_trips;
mod samples;
mod threads;

use self::support::{corpus, readers};
