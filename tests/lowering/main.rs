//! What lowering keeps, rewrites, drops and refuses, judged by the real releases.

mod back_ends;
mod bit_vectors;
mod debug_info;
mod edge_values;
mod expansions;
mod layouts;
mod refusals;
mod rewrites;
mod samples;
mod stress;
#[path = "../support/mod.rs"]
mod support;

use self::support::readers;
