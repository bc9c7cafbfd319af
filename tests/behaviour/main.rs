//! Converted code behaves as the unconverted does, on every target and under every flag.

mod build;
mod flags;
mod processors;
mod search;
#[path = "../support/mod.rs"]
mod support;
mod targets;
