//! Building, reading and editing IR: the same on every host and in each of its pointer modes.

#![cfg(feature = "llvm")]

#[path = "../support/mod.rs"]
mod support;

mod arithmetic;
mod attributes;
mod batched;
mod bundles;
mod calls;
mod collectors;
mod constants;
mod control;
mod copies;
mod coroutines;
mod debug;
mod debug_details;
mod depth;
mod editing;
mod filecheck;
mod flags;
mod folding;
mod funclets;
mod harness;
mod imports;
mod journeys;
mod kinds;
mod large;
mod memory;
mod metadata;
mod mistakes;
mod moving;
mod named_attributes;
mod names;
mod pointees;
mod random;
mod reading;
mod symbols;
mod transcendental;
