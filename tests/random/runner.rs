//! Runs batches of programs in child processes, and reports those that die.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::process::{Command, ExitStatus, Stdio};

use crate::child::{CRASHED, ENDED, OVERRAN, SHOWN, SKIPPED, STARTED, STRICT};
use crate::program::{COMPILED, MAX_STEPS};

const BATCH: u64 = 500;
const FRAMES: usize = 3;

#[derive(Default)]
pub struct Tally {
    /// The seeds for each way to end.
    outcomes: BTreeMap<String, Vec<u64>>,
    /// The seeds for each cause.
    pub deaths: BTreeMap<String, Vec<u64>>,
}

impl Tally {
    pub fn compiled(&self) -> usize {
        self.outcomes.get(COMPILED).map_or(0, Vec::len)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (cause, seeds) in &self.deaths {
            writeln!(f, "died: {cause}; seeds {seeds:?}")?;
        }
        if let Some(seeds) = self.outcomes.get(CRASHED) {
            writeln!(f, "survived: {CRASHED}; seeds {seeds:?}")?;
        }
        let counts: BTreeMap<_, _> =
            self.outcomes.iter().map(|(it, all)| (it, all.len())).collect();
        let deaths: usize = self.deaths.values().map(Vec::len).sum();
        write!(f, "{deaths} deaths with {} causes; others: {counts:?}", self.deaths.len())
    }
}

pub fn parse_seeds(text: &str) -> Range<u64> {
    let number = |text: &str| text.parse::<u64>().expect("seeds are written as `7` or `0..100`");
    match text.split_once("..") {
        Some((start, end)) => number(start)..number(end),
        None => number(text)..number(text) + 1,
    }
}

/// For a single seed it also prints the program, made as small as it can be if it dies.
pub fn run(seeds: Range<u64>) -> Tally {
    let (mut tally, mut next) = (Tally::default(), seeds.start);
    while next < seeds.end {
        let batch = next..seeds.end.min(next + BATCH);
        let (status, log) = finish(&mut child(batch.clone()));
        let programs: Vec<&str> = log.split(STARTED).skip(1).collect();
        assert!(!programs.is_empty(), "the child ended with {status} before any program:\n{log}");
        let outcomes = log.lines().filter_map(|line| line.strip_prefix(ENDED));
        for (seed, outcome) in batch.clone().zip(outcomes) {
            tally.outcomes.entry(outcome.to_owned()).or_default().push(seed);
        }
        next += programs.len() as u64;
        if !status.success() {
            let cause = investigate(batch.start..next, status, programs[programs.len() - 1]);
            tally.deaths.entry(cause).or_default().push(next - 1);
        }
    }
    if seeds.end - seeds.start == 1 {
        let skipped = if tally.deaths.is_empty() { 0 } else { needless_steps(seeds.clone()) };
        println!("{}", finish(child(seeds).env(SKIPPED, skipped.to_string()).env(SHOWN, "1")).1);
    }
    tally
}

/// Why the last of a batch died. A crash is repeated in a process of its own, for its trace.
fn investigate(batch: Range<u64>, status: ExitStatus, log: &str) -> String {
    if let Some(message) = last_words(log) {
        return message;
    }
    let (alone, log) = finish(child(batch.end - 1..batch.end).env(STRICT, "1"));
    if alone.success() {
        return format!("{status}, but only at the end of {batch:?}");
    }
    format!("{alone} in {}", top_frames(&log).join(" < "))
}

fn needless_steps(seed: Range<u64>) -> u32 {
    let status = |skipped: u32| finish(child(seed.clone()).env(SKIPPED, skipped.to_string())).0;
    let (mut skipped, death) = (0, status(0));
    for step in (0..MAX_STEPS).rev() {
        if status(skipped | 1 << step) == death {
            skipped |= 1 << step;
        }
    }
    skipped
}

fn child(seeds: Range<u64>) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "child", "--ignored", "--nocapture"]).stdout(Stdio::null());
    command.env("LLVM_COMPAT_TEST_SEEDS", format!("{seeds:?}")).env("RUST_BACKTRACE", "0");
    command
}

fn finish(command: &mut Command) -> (ExitStatus, String) {
    let output = command.output().unwrap();
    (output.status, String::from_utf8_lossy(&output.stderr).into_owned())
}

/// The message that it died with, without the program's own values.
fn last_words(log: &str) -> Option<String> {
    if let Some(start) = log.find("panicked at") {
        return Some(log[start..].lines().take(2).collect::<Vec<_>>().join(" "));
    }
    let marks = ["LLVM ERROR", OVERRAN, "terminate called"];
    let line = log.lines().find(|line| marks.iter().any(|mark| line.contains(mark)))?;
    let general = line.split(['"', '`', '%', '@']).next()?.split(": 0x").next()?;
    Some(general.trim().to_owned())
}

fn top_frames(log: &str) -> Vec<String> {
    let is_frame = |(number, _): &(&str, &str)| number.trim().parse::<u32>().is_ok();
    let frames = log.lines().filter_map(|line| line.split_once(": ")).filter(is_frame);
    let names = frames.map(|(_, name)| name).filter(|name| name.contains("llvm"));
    names.take(FRAMES).map(plain_name).collect()
}

/// The start of a C++ name, without its mangling: `llvm::Value::getName`.
fn plain_name(symbol: &str) -> String {
    let Some(mangled) = symbol.strip_prefix("_Z") else { return symbol.to_owned() };
    let (mut rest, mut words) = (mangled.trim_start_matches(char::is_alphabetic), Vec::new());
    while let Some(digits) = rest.find(|c: char| !c.is_ascii_digit())
        && let Ok(len) = rest[..digits].parse::<usize>()
        && let Some((word, after)) = rest[digits..].split_at_checked(len)
    {
        words.push(word);
        rest = after.trim_start_matches('L');
    }
    words.retain(|word| !["llvm", "_GLOBAL__N_1"].contains(word));
    words.join("::")
}
