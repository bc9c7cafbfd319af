//! Measures conversion through the library beside `opt` reading and writing the same bitcode, then on
//! two threads, then how its cost grows with the input, and then on a small kernel.
//!
//! ```sh
//! cargo bench --no-default-features --features cli --bench convert
//! cargo bench --no-default-features --features cli --bench convert -- --growth
//! cargo bench --no-default-features --features cli --bench convert -- --text
//! cargo bench --no-default-features --features cli --bench convert -- other-tool {in} -o {out}
//! ```

#[path = "../../tests/support/mod.rs"]
mod support;

mod cost;
mod kernel;
mod library;
mod shapes;
mod text;

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use self::corpus::{CLANG_22_O0, CLANG_22_O2, CLANG_22_O2_G, Program, RUSTC_LTO, Source};
use self::cost::{Cost, least_costs};
use self::support::{corpus, succeed, tool};

const ROUNDS: usize = 9;

fn main() {
    let peer: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    if library::serve(&peer) {
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    if peer == ["--text"] {
        return text::compare(scratch.path());
    }
    if peer == ["--growth"] {
        return scale(scratch.path());
    }
    compare(&peer, scratch.path());
    share(scratch.path());
    scale(scratch.path());
    // Last, since it adds to this program's memory.
    kernel::measure(scratch.path());
}

fn convert(input: &Path, output: &Path) -> Command {
    let mut command = library::command(input, output, "7", 1);
    command.stdout(Stdio::null());
    command
}

fn opt(release: &str, input: &Path, output: &Path) -> Command {
    let mut command = tool(release, "opt");
    command.arg("-disable-verify").arg(input).arg("-o").arg(output);
    command
}

/// `opt` records the order of each value's uses, which compilers and `convert` leave out.
fn without_use_lists(mut opt: Command) -> Command {
    opt.arg("-preserve-bc-uselistorder=false");
    opt
}

/// The command of `words`, with `{in}` and `{out}` filled in.
fn other(words: &[String], input: &Path, output: &Path) -> Option<Command> {
    let (program, arguments) = words.split_first()?;
    let (input, output) = (input.to_str()?, output.to_str()?);
    let mut command = Command::new(program);
    command.args(arguments.iter().map(|word| word.replace("{in}", input).replace("{out}", output)));
    Some(command)
}

fn file_size(path: &Path) -> f64 {
    fs::metadata(path).unwrap().len() as f64
}

fn programs() -> Vec<Program> {
    let mut programs =
        [CLANG_22_O0, CLANG_22_O2, CLANG_22_O2_G].map(|by| Source::Sqlite.by(by)).to_vec();
    programs.extend([Source::Threads.by(RUSTC_LTO), Source::Templates.by(CLANG_22_O0)]);
    programs
}

fn compare(peer: &[String], scratch: &Path) {
    let (ours, theirs) = (scratch.join("ours.bc"), scratch.join("theirs.bc"));
    println!("| Input | convert | opt | Time | Memory | opt, no use lists | Time | Size | Other |");
    println!("|---|---|---|---|---|---|---|---|---|");
    for program in programs() {
        let input = program.path();
        let newest = || opt("llvm-22", &input, &theirs);
        let mut commands = vec![convert(&input, &ours), newest(), without_use_lists(newest())];
        commands.extend(other(peer, &input, &theirs));
        let costs = least_costs(&mut commands, ROUNDS);
        let [convert, plain, lean] = [0, 1, 2].map(|index| costs[index]);
        succeed(&mut without_use_lists(opt("llvm-7", &ours, &theirs)));
        println!(
            "| {program}, {:.1} MB | {convert} | {plain} | {:.2} | {:.2} | {lean} | {:.2} | {:.2} | {} |",
            file_size(&input) / 1e6,
            convert.seconds / plain.seconds,
            convert.bytes / plain.bytes,
            convert.seconds / lean.seconds,
            file_size(&ours) / file_size(&theirs),
            costs.get(3).map(Cost::to_string).unwrap_or_default(),
        );
    }
}

/// This needs two idle cores. On a shared machine one is at its best more often than both, so it takes
/// medians.
fn share(scratch: &Path) {
    const PAIRS: usize = 21;
    let outputs = ["one.bc", "two.bc"].map(|name| scratch.join(name));
    println!("\n| Input | One thread | Two threads | Speed-up |\n|---|---|---|---|");
    for program in programs() {
        let input = program.path();
        let time = |threads: usize| {
            library::elapsed(&mut library::command(&input, &outputs[threads - 1], "7", threads))
        };
        let pairs: Vec<_> = (0..PAIRS).map(|_| (time(1), time(2))).collect();
        succeed(Command::new("cmp").args(&outputs));
        println!(
            "| {program} | {:.1} ms | {:.1} ms | {:.2} |",
            median(pairs.iter().map(|(one, _)| one * 1e3)),
            median(pairs.iter().map(|(_, two)| two * 1e3)),
            median(pairs.iter().map(|(one, two)| one / two)),
        );
    }
}

fn median(samples: impl Iterator<Item = f64>) -> f64 {
    let mut all: Vec<_> = samples.collect();
    all.sort_by(f64::total_cmp);
    all[all.len() / 2]
}

/// The cost of converting an empty module is taken off, or it would hide any growth.
fn scale(scratch: &Path) {
    let (empty, output) = (shapes::empty(), scratch.join("ours.bc"));
    println!("\n| Input | A tenth of it | All of it | Time for each unit | Memory for each unit |");
    println!("|---|---|---|---|---|");
    for (name, [small, large]) in shapes::pairs() {
        let mut commands = [&empty, &small, &large].map(|input| convert(input, &output));
        let costs = least_costs(&mut commands, ROUNDS);
        let growth = |of: fn(&Cost) -> f64| {
            let [empty, small, large] = [0, 1, 2].map(|index| of(&costs[index]));
            (large - empty) / (small - empty) / shapes::FACTOR as f64
        };
        let (time, memory) = (growth(|cost| cost.seconds), growth(|cost| cost.bytes));
        println!("| {name} | {} | {} | {time:.2} | {memory:.2} |", costs[1], costs[2]);
    }
}
