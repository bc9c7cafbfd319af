//! The search over programs, flags, targets and releases.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::build::{Fate, Native, Recipe};
use crate::flags::{FLAGS, PORTABLE_PROGRAMS};
use crate::support::readers::{check_all, full_run, installed_releases};
use crate::targets::Target;

const SEED: u64 = 14;
const PROGRAMS_FOR_EACH_FLAG: usize = 2;
/// Beside the oldest and the newest.
const FURTHER_RELEASES: usize = 3;
const QUICK_RECIPES_FOR_EACH_TARGET: usize = 4;
const MOST_REFUSED_PERCENT: usize = 3;

/// A recipe with its releases, each with the half that is optimised.
type Trial = (Recipe, Vec<(&'static str, usize)>);

fn trials(target: Target, random: &mut fastrand::Rng) -> Vec<Trial> {
    let mut trials = Vec::new();
    for &flags in FLAGS.iter().filter(|flags| flags.targets.contains(&target)) {
        let mut others = PORTABLE_PROGRAMS.to_vec();
        others.retain(|program| !flags.programs.contains(program));
        random.shuffle(&mut others);
        let programs = flags.programs.iter().copied().chain(others);
        // WebAssembly has no jumps for assembly to make.
        let programs = programs.filter(|&name| target != Target::Wasm || name != "assembly.c");
        for program in programs.take(PROGRAMS_FOR_EACH_FLAG.max(flags.programs.len())) {
            let producer = random.choice([22, 22, 22, 22, 14, 23]).unwrap();
            let is_fit = (flags.producers.0..=flags.producers.1).contains(&producer);
            let recipe =
                Recipe { target, flags, program, producer: if is_fit { producer } else { 22 } };
            let [oldest, between @ .., newest] = target.releases() else { unreachable!() };
            let further = random.choose_multiple(between, FURTHER_RELEASES);
            let releases = [oldest, newest].into_iter().chain(further);
            trials
                .push((recipe, releases.map(|&release| (release, random.usize(1..=2))).collect()));
        }
    }
    trials
}

/// A few trials, with the tools that the other quick tests install anyway.
fn sample(mut trials: Vec<Trial>, random: &mut fastrand::Rng) -> Vec<Trial> {
    let installed: Vec<_> = installed_releases().iter().map(u32::to_string).collect();
    trials.retain(|(recipe, _)| recipe.producer != 23 && recipe.target != Target::Windows);
    for (_, releases) in &mut trials {
        releases
            .retain(|(release, _)| *release == "3.8" || installed.iter().any(|it| it == release));
    }
    random.choose_multiple(trials, QUICK_RECIPES_FOR_EACH_TARGET)
}

/// Those whose name holds one of the lines of `LLVM_COMPAT_SEARCH`.
fn selected(mut trials: Vec<Trial>, lines: &str) -> Vec<Trial> {
    for (recipe, releases) in &mut trials {
        let is_named = |name: String| lines.lines().any(|line| name.contains(line));
        releases.retain(|(release, _)| is_named(format!("{recipe} on {release}:")));
    }
    trials.retain(|(_, releases)| !releases.is_empty());
    trials
}

#[derive(Default)]
struct Counts {
    same: usize,
    refused: usize,
}

#[test]
fn converted_halves_run_beside_native_ones() {
    let mut random = fastrand::Rng::with_seed(SEED);
    let selection = std::env::var("LLVM_COMPAT_SEARCH").ok();
    let all = Target::ALL.map(|target| trials(target, &mut random));
    let chosen = all.into_iter().flat_map(|trials| match &selection {
        Some(lines) => selected(trials, lines),
        None if full_run() => trials,
        None => sample(trials, &mut random),
    });

    let counts = Mutex::new(BTreeMap::<Target, Counts>::new());
    check_all(chosen.map(|trial| (trial.0.to_string(), trial)), |(recipe, releases)| {
        let native = Native::build(recipe)
            .inspect_err(|problem| println!("FAILED {recipe}: the native build: {problem}"))?;
        let mut failed = Vec::new();
        for (release, optimised_half) in releases {
            let fate = native.compare(release, optimised_half);
            let mut counts = counts.lock().unwrap();
            let counts = counts.entry(recipe.target).or_default();
            match fate {
                Ok(Fate::Same) => counts.same += 1,
                Ok(Fate::Refused(reason)) => {
                    println!("refused {recipe} on {release}: {reason}");
                    counts.refused += 1;
                }
                Err(problem) => {
                    println!("FAILED {recipe} on {release}: {problem}");
                    failed.push(release);
                }
            }
        }
        if failed.is_empty() {
            return Ok(());
        }
        Err(format!("fails on {}; see {}", failed.join(", "), native.keep().display()))
    });

    for (target, Counts { same, refused }) in counts.into_inner().unwrap() {
        println!("{target:?}: {same} behave the same, {refused} are refused");
        assert!(same > 0 || selection.is_some(), "nothing ran for {target:?}");
        if full_run() && selection.is_none() {
            assert!(refused * 100 <= (same + refused) * MOST_REFUSED_PERCENT, "{target:?}");
        }
    }
}
