//! Random builder calls. Whatever is accepted is valid IR, whatever is refused changes nothing, and
//! neither the outcomes nor what the program computes depend on the pointer mode.

mod program;

use llvm_compat::{Jit, Module, OptLevel, Pointers, Result, Target};

use crate::harness::new_module;
use program::{Outcome, REPORT_BYTES, generate};

/// Pointers start in its middle, and a program has too few steps to leave it.
const ARENA_WORDS: usize = 1 << 13;

fn seeds(quick: u64) -> std::ops::Range<u64> {
    0..if std::env::var_os("LLVM_COMPAT_TEST_FULL").is_some() { quick * 20 } else { quick }
}

/// The program of a seed in each mode, all verified and built with the same outcomes.
fn build(seed: u64, runs: bool, tally: &mut [usize; 2]) -> Result<Vec<Module>> {
    println!("seed {seed}");
    let (mut modules, mut first) = (Vec::new(), None::<Vec<Outcome>>);
    for &pointers in Pointers::available() {
        let module = new_module(pointers)?;
        let outcomes = generate(&module, seed, runs)?;
        if let Err(error) = module.verify() {
            panic!("{error}\n{module}");
        }
        for (step, pair) in
            first.get_or_insert_with(|| outcomes.clone()).iter().zip(&outcomes).enumerate()
        {
            assert_eq!(pair.0, pair.1, "step {step} with {pointers} pointers");
            tally[usize::from(pair.1.is_ok())] += 1;
        }
        modules.push(module);
    }
    Ok(modules)
}

fn assert_mixed([refused, accepted]: [usize; 2]) {
    assert!(
        refused * 10 > accepted && accepted * 2 > refused,
        "{accepted} accepted, {refused} refused"
    );
}

#[test]
fn whatever_is_accepted_is_well_typed() -> Result<()> {
    let mut tally = [0; 2];
    for seed in seeds(20) {
        build(seed, false, &mut tally)?;
    }
    assert_mixed(tally);
    Ok(())
}

#[test]
fn programs_compute_the_same_in_each_mode_and_when_optimised() -> Result<()> {
    // One arena for all, since programs turn its addresses into numbers.
    let (mut arena, mut tally, target) = (vec![0_u64; ARENA_WORDS], [0; 2], Target::host()?);
    for seed in seeds(4) {
        let mut first = None;
        for module in build(seed, true, &mut tally)? {
            let mut optimised = module.try_clone()?;
            optimised.optimize(&target, OptLevel::O2)?;
            for module in [module, optimised] {
                let (text, jit, mut report) =
                    (module.to_string(), Jit::new()?, vec![0_u8; REPORT_BYTES]);
                jit.add(module)?;
                let mut random = fastrand::Rng::with_seed(seed);
                arena.fill_with(|| random.u64(..));
                let program = jit.function::<extern "C" fn(*mut u64, *mut u8)>("program")?;
                // SAFETY: the program is defined, and stays inside the arena and the report.
                unsafe {
                    program.call(arena.as_mut_ptr().add(ARENA_WORDS / 2), report.as_mut_ptr())
                };
                let effects = (report, arena.clone());
                assert!(
                    *first.get_or_insert_with(|| effects.clone()) == effects,
                    "this differs:\n{text}"
                );
            }
        }
    }
    assert_mixed(tally);
    Ok(())
}
