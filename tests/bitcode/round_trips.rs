//! What is read and written again is, to LLVM's own disassembler, the module that it was.

use llvm_compat::translate::internals::transcribe;
use llvm_compat::translate::{convert, inspect};

use crate::corpus::{self, CLANG_22_O2_G, Producer, Program, RUSTC_LTO, Source};
use crate::readers::{Subject, Verdict, check_all, full_run};
use crate::samples::{SAMPLES, every_output, llvm, sample};
use crate::support::succeed;

const NEWEST: u32 = 22;

/// The releases whose records differ the most, or all.
fn releases() -> Vec<u32> {
    if full_run() { (5..=NEWEST).collect() } else { vec![5, 7, 11, 14, 17, 19, NEWEST] }
}

/// Without what says where the module came from, or in which order a value's uses were made.
fn disassembled(release: u32, bitcode: &[u8]) -> Verdict<Vec<String>> {
    let text = Subject::new(release, bitcode).disassemble()?;
    let lines = text.lines().filter(|line| !line.starts_with("; ModuleID"));
    let lines = lines.filter(|line| !line.trim_start().starts_with("uselistorder"));
    let lines = lines.map(|line| line.split("; preds = ").next().unwrap_or(line).trim_end());
    Ok(lines.filter(|line| !line.is_empty()).map(str::to_owned).collect())
}

pub fn same_lines(got: &[String], wanted: &[String]) -> Verdict {
    match got.iter().zip(wanted).find(|(got, wanted)| got != wanted) {
        Some((got, wanted)) => Err(format!("\n    got {got:.600}\n wanted {wanted:.600}")),
        None if got.len() == wanted.len() => Ok(()),
        None => Err(format!("{} lines in place of {}", got.len(), wanted.len())),
    }
}

/// The module as the writer of `release` has it.
fn rewritten_by(release: u32, bitcode: &[u8]) -> Vec<u8> {
    succeed(Subject::new(release, bitcode).tool("opt").args(["-o", "-"])).stdout
}

fn survives(release: u32, bitcode: &[u8]) -> Verdict {
    survives_in_the_eyes_of(release, release, bitcode)
}

fn survives_in_the_eyes_of(judge: u32, release: u32, bitcode: &[u8]) -> Verdict {
    let again = |bitcode: &[u8]| transcribe(bitcode, llvm(release)).map_err(|e| e.to_string());
    let wanted = disassembled(judge, bitcode)?;
    // The second pass reads the writer's own abbreviations and order.
    let once = again(bitcode)?;
    same_lines(&disassembled(judge, &once)?, &wanted)?;
    same_lines(&disassembled(judge, &again(&once)?)?, &wanted)
}

#[test]
fn every_record_survives_as_each_release_writes_it() {
    let cases = SAMPLES.iter().flat_map(|sample| {
        let later = releases().into_iter().filter(|&release| release >= sample.release);
        later.map(move |release| (format!("{} in {release}", sample.name), (sample, release)))
    });
    check_all(cases, |(sample, release)| {
        survives(release, &rewritten_by(release, &sample.bitcode))
    });
}

#[test]
fn real_programs_survive() {
    let clang_14 = Producer { compiler: "clang-14", options: &["-O2", "-g"] };
    let mut programs = vec![Source::Containers.by(CLANG_22_O2_G), Source::Records.by(clang_14)];
    if full_run() {
        programs.extend([Source::Threads.by(RUSTC_LTO), Source::Containers.by(clang_14)]);
        programs.extend(corpus::from_every_clang([Source::Lua, Source::Sqlite]));
    }
    programs.retain(|program| program.producer != corpus::CLANG_23_O2);
    let cases = programs.into_iter().map(|program| (program.to_string(), program));
    check_all(cases, |program: Program| {
        let bitcode = program.bitcode();
        // The newest release has no declarations of debug intrinsics, whose place is not kept.
        survives_in_the_eyes_of(NEWEST, inspect(&bitcode).unwrap().llvm_major().unwrap(), &bitcode)
    });
}

/// A field that the reader and the writer both misplace would survive the tests above.
#[test]
fn old_debug_info_means_what_the_newest_llvm_takes_it_to_mean() {
    let nodes = |bitcode: &[u8]| -> Verdict<Vec<String>> {
        let lines = disassembled(NEWEST, bitcode)?;
        Ok(lines.into_iter().filter(|line| line.contains("!DI")).collect())
    };
    let cases = releases().into_iter().flat_map(|release| {
        ["debug.5", "debug.22"].map(|name| (format!("{name} in {release}"), (name, release)))
    });
    check_all(cases, |(name, release)| {
        let converted = |bitcode, to| convert(bitcode, llvm(to)).map_err(|e| e.to_string());
        let ours = converted(sample(name), release)?;
        Subject::new(release, &ours).verify()?;
        let theirs = rewritten_by(release, &ours);
        survives(release, &theirs)?;
        same_lines(&nodes(&converted(&theirs, NEWEST)?)?, &nodes(&theirs)?)
    });
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_thread() {
    let program = Source::Records.by(CLANG_22_O2_G).bitcode();
    let inputs: Vec<_> = SAMPLES.iter().map(|sample| &sample.bitcode).chain([&program]).collect();
    let results = || -> Vec<_> {
        let outputs = every_output();
        let pairs = inputs.iter().flat_map(|input| outputs.iter().map(move |to| (input, to)));
        pairs.map(|(input, to)| convert(input, to).map_err(|e| e.message().to_owned())).collect()
    };
    let (here, there) = std::thread::scope(|scope| {
        let there = scope.spawn(results);
        (results(), there.join().unwrap())
    });
    assert!(here.iter().filter(|result| result.is_ok()).count() > here.len() / 4);
    assert!(here == there);
}
