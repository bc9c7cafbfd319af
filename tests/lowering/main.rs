//! What lowering keeps, rewrites, drops and refuses, judged by the real releases.

mod back_ends;
mod bit_vectors;
mod debug_info;
mod edge_values;
mod expansions;
mod layouts;
#[path = "../support/readers.rs"]
mod readers;
mod refusals;
mod rewrites;
mod samples;
mod stress;
#[path = "../support/mod.rs"]
mod support;
