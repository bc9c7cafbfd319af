//! Building, reading and editing IR: the same on every host and in each of its pointer modes.

#![cfg(feature = "llvm")]

#[path = "../support/mod.rs"]
mod support;

mod arithmetic;
mod attributes;
mod batched;
mod calls;
mod constants;
mod control;
mod copies;
mod debug;
mod depth;
mod editing;
mod filecheck;
mod harness;
mod large;
mod memory;
mod metadata;
mod mistakes;
mod pointees;
mod random;
mod symbols;
