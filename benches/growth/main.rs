//! Measures how the time of operations on modules grows with their number, and linking beside
//! `llvm-link`.
//!
//! ```sh
//! ci/with-llvm 22 -- cargo bench --bench growth
//! ci/with-llvm 22 -- cargo bench --bench growth -- erase    # the rows with this in their name
//! ci/with-llvm 22 -- cargo bench --bench growth -- --warm   # with the caches as they happen to be
//! ```

#[path = "../../tests/support/mod.rs"]
mod support;

mod clock;
mod cold;
mod editing;
mod jit;
mod linking;

use std::env;
use std::time::Duration;

use llvm_compat::{Pointers, Result};

const FACTOR: usize = 10;
const ROUNDS: usize = 7;

/// An operation whose cost should follow how often it is done.
struct Row {
    name: &'static str,
    /// The smaller of the two counts that are measured.
    count: usize,
    /// Does it that often, and gives the time without that of the preparation.
    run: fn(usize, Pointers) -> Result<Duration>,
}

fn main() -> Result<()> {
    let filter = env::args().skip(1).find(|word| !word.starts_with("--")).unwrap_or_default();
    println!("LLVM {}, {} pointers\n", llvm_compat::version(), Pointers::default());
    println!("| Operation | Count | Time | Ten times as many | Growth |");
    println!("|---|---:|---:|---:|---:|");
    for row in [editing::ROWS, linking::ROWS, jit::ROWS].into_iter().flatten() {
        if row.name.contains(&filter) {
            measure(row)?;
        }
    }
    if "llvm-link".contains(&filter) {
        linking::compare()?;
    }
    Ok(())
}

/// The two counts take turns, so that they meet the same load.
fn measure(row: &Row) -> Result<()> {
    let (mut few, mut many) = (Duration::MAX, Duration::MAX);
    for _ in 0..ROUNDS {
        few = few.min((row.run)(row.count, Pointers::default())?);
        many = many.min((row.run)(row.count * FACTOR, Pointers::default())?);
    }
    let growth = many.div_duration_f64(few);
    println!("| {} | {} | {few:.2?} | {many:.2?} | {growth:.1} |", row.name, row.count);
    Ok(())
}
