//! What lowering keeps, rewrites, drops and refuses, judged by the real releases.

mod bit_vectors;
mod debug_info;
mod edge_values;
mod expansions;
mod layouts;

mod stress;
#[path = "../support/mod.rs"]
mod support;

use self::support::readers;
