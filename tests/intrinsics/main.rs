//! Intrinsics across releases, judged by each release's `llc`.

#[path = "../support/mod.rs"]
mod support;

mod calls;
mod coroutines;
mod devices;
mod journey;
mod selection;
mod sweep;
