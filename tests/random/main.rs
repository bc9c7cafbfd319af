//! Random programs of safe calls, which then optimise, emit or look up. None may end the process.
//!
//! To add a call, add a row to a table in `calls/`. `docs/testing.md` says how to rerun a seed.

#![cfg(feature = "llvm")]

mod calls;
mod child;
mod dice;
mod limits;
mod pipelines;
mod program;
mod runner;
mod scene;
mod tables;
mod targets;

use std::ops::Range;

const QUICK_SEEDS: Range<u64> = 0..300;

/// `LLVM_COMPAT_TEST_SEEDS` is one seed or a range, such as `0..20000`.
fn chosen_seeds() -> Range<u64> {
    match std::env::var("LLVM_COMPAT_TEST_SEEDS") {
        Ok(text) => runner::parse_seeds(&text),
        Err(_) => QUICK_SEEDS,
    }
}

#[test]
fn no_program_ends_the_process() {
    let seeds = chosen_seeds();
    let tally = runner::run(seeds.clone());
    println!("{tally}");
    assert!(tally.deaths.is_empty(), "some programs ended the process");
    if seeds.end - seeds.start >= QUICK_SEEDS.end {
        assert!(tally.compiled() * 2 >= seeds.count(), "too few programs gave machine code");
    }
}

/// What the runner starts.
#[test]
#[ignore = "a part of the other test"]
fn child() {
    child::run(chosen_seeds());
}
