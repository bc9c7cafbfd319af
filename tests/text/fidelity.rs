//! For the release that made a module, our text says what that release's `llvm-dis` says.

use llvm_compat::translate::{Dialect, convert};

use crate::corpus::{Producer, Source};
use crate::readers::{Verdict, assemble, assemble_unverified, check_all, full_run};
use crate::{disassemble, text};

const KEEP_NAMES: &str = "-fno-discard-value-names";
const WITH_DEBUG_INFO: Producer =
    Producer { compiler: "clang-22", options: &["-O2", "-g", KEEP_NAMES] };

/// The lines, but for the file's name and the order of predecessors, which is that of use lists.
fn lines(text: &str) -> impl Iterator<Item = String> {
    let body = text.lines().filter(|line| !line.is_empty() && !line.starts_with("; ModuleID"));
    body.map(|line| match line.split_once("; preds = ") {
        Some((label, predecessors)) => {
            let mut predecessors: Vec<_> = predecessors.split(", ").collect();
            predecessors.sort_unstable();
            format!("{label}; preds = {}", predecessors.join(", "))
        }
        None => line.to_owned(),
    })
}

fn same_lines(ours: &str, theirs: &str) -> Verdict {
    let end = || ["the end".to_owned()];
    let mut pairs = lines(ours).chain(end()).zip(lines(theirs).chain(end()));
    match pairs.find(|(ours, theirs)| ours != theirs) {
        Some((ours, theirs)) => Err(format!("\n  we have  {ours}\n  LLVM has {theirs}")),
        None => Ok(()),
    }
}

/// Nothing is lost or changed on the way through our text.
pub fn means_the_same(release: u32, bitcode: &[u8]) -> Verdict {
    let back = assemble(release, &text(bitcode, release)?);
    same_lines(&disassemble(release, &back), &disassemble(release, bitcode))
}

fn reads_the_same(release: u32, bitcode: &[u8]) -> Verdict {
    same_lines(&text(bitcode, release)?, &disassemble(release, bitcode))
}

#[test]
fn every_construct_is_spelt_as_llvm_spells_it() {
    let bitcode = assemble(22, include_str!("inputs/everything.ll"));
    means_the_same(22, &bitcode).unwrap_or_else(|problem| panic!("{problem}"));
    reads_the_same(22, &bitcode).unwrap_or_else(|problem| panic!("{problem}"));
}

#[test]
fn every_kind_of_debug_info_survives() {
    let bitcode = assemble(22, include_str!("inputs/debug-info.ll"));
    assert!(disassemble(22, &bitcode).contains("#dbg_label"), "LLVM discarded the debug info");
    means_the_same(22, &bitcode).unwrap_or_else(|problem| panic!("{problem}"));
}

/// Each release's `llvm-as` makes of our text the module that we write as bitcode.
#[test]
fn both_writers_say_the_same_to_every_release() {
    let inputs = [
        ("debug info", assemble(22, include_str!("inputs/debug-info.ll"))),
        ("older forms", assemble(22, include_str!("inputs/older-forms.ll"))),
        ("C", Source::Records.by(WITH_DEBUG_INFO).bitcode()),
    ];
    let releases = if full_run() { Vec::from_iter(5..=22) } else { vec![5, 7, 11, 14, 17, 20] };
    let cases = releases.into_iter().flat_map(|release| {
        inputs.iter().map(move |(name, input)| (format!("{name} for {release}"), (release, input)))
    });
    check_all(cases, |(release, input)| {
        let from_text = assemble(release, &text(input, release)?);
        let direct = convert(input, Dialect::llvm(release).unwrap()).unwrap();
        let body = |bitcode| {
            let listing = disassemble(22, bitcode);
            // An older release's own parser swaps the getter and the setter of a property.
            let differs =
                |line: &str| line.starts_with("source_filename") || line.contains("ObjCProperty");
            let lines = listing.lines().filter(|line| !differs(line));
            lines.collect::<Vec<_>>().join("\n")
        };
        same_lines(&body(&from_text), &body(&direct))
    });
}

/// Checks C and C++ programs. With their names kept, no block whose address is taken needs one.
fn check_programs(builds: &[&'static [&'static str]], check: fn(u32, &[u8]) -> Verdict) {
    let large = if full_run() { &[Source::Lua][..] } else { &[] };
    let sources = [&[Source::Records, Source::Containers], large].concat();
    let programs = builds.iter().flat_map(|&options| {
        sources.iter().map(move |source| source.by(Producer { compiler: "clang-22", options }))
    });
    check_all(programs.map(|program| (program.to_string(), program)), |program| {
        // Through LLVM once, which resets the attributes of intrinsics whenever it reads them.
        check(22, &assemble(22, &disassemble(22, &program.bitcode())))
    });
}

#[test]
fn real_programs_read_line_for_line_as_from_llvm_dis() {
    check_programs(&[&["-O0", KEEP_NAMES], &["-O2", KEEP_NAMES]], reads_the_same);
}

#[test]
fn real_debug_info_survives() {
    check_programs(&[&["-O2", "-g", KEEP_NAMES]], means_the_same);
    if full_run() {
        check_programs(&[&["-O0", "-g3", KEEP_NAMES]], means_the_same);
    }
}

#[test]
fn a_long_chain_of_metadata_needs_no_stack() {
    const LENGTH: usize = 200_000;
    let links = (1..LENGTH).map(|at| format!("!{at} = distinct !{{!{}}}\n", at - 1));
    let source = format!("!0 = !{{}}\n{}!last = !{{!{}}}", links.collect::<String>(), LENGTH - 1);
    // LLVM's own verifier does recurse.
    let bitcode = assemble_unverified(22, &source);
    let written = text(&bitcode, 22).unwrap();
    assert_eq!(written.matches(" = distinct ").count(), LENGTH - 1);
}
