//! The verifier, against LLVM's own.

#[path = "../support/mod.rs"]
mod support;

mod agreement;
mod mutants;
mod producers;
