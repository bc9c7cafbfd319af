//! Real programs behave the same after conversion: each release's own verifier passes them without
//! a warning, its own `llc` compiles them, and they print what the native build prints.

mod debugging;
mod host_modes;
mod options;
#[path = "../support/mod.rs"]
mod support;

use self::support::{corpus, readers};
use corpus::{CLANG_22_O2, CLANG_23_O2, CSMITH_SEEDS, Program, RUSTC_LTO, Source};
use readers::{MAIN_RELEASES, Subject, check_all, full_run, installed_releases};

/// Converts each program for each release, and compiles it there at `level`.
#[track_caller]
fn behave_the_same(programs: &[Program], releases: impl IntoIterator<Item = u32>, level: &str) {
    let cases = releases.into_iter().flat_map(|release| {
        programs.iter().map(move |&program| (format!("{program} on {release}"), (program, release)))
    });
    check_all(cases, |(program, release)| {
        let subject = Subject::converted(release, &program.bitcode())?;
        subject.prints(level, program.linker(), &program.native_output())
    });
}

#[test]
fn large_programs() {
    if full_run() {
        behave_the_same(&corpus::large_programs(), MAIN_RELEASES, "-O0");
    } else {
        behave_the_same(&[Source::Lua.by(CLANG_23_O2), Source::Threads.by(RUSTC_LTO)], [7], "-O0");
    }
}

#[test]
fn small_programs() {
    if full_run() {
        behave_the_same(&corpus::small_programs(), MAIN_RELEASES, "-O0");
    } else {
        let sources = [Source::Containers, Source::Records, Source::Csmith(CSMITH_SEEDS[0])];
        behave_the_same(&corpus::from_every_clang(sources), MAIN_RELEASES, "-O0");
    }
}

#[test]
fn small_programs_on_the_other_releases() {
    let others =
        installed_releases().into_iter().filter(|release| !MAIN_RELEASES.contains(release));
    let programs = if full_run() {
        corpus::small_programs()
    } else {
        vec![Source::Extensions.by(CLANG_23_O2)]
    };
    behave_the_same(&programs, others, "-O0");
}

/// An optimising `llc` acts on the attributes, flags and metadata that `-O0` ignores.
#[test]
fn optimised_code_generation() {
    let mut programs = [Source::Containers, Source::Records].map(|s| s.by(CLANG_22_O2)).to_vec();
    if full_run() {
        programs.extend([Source::Sqlite, Source::Lua].map(|source| source.by(CLANG_22_O2)));
        programs.extend(CSMITH_SEEDS.map(|seed| Source::Csmith(seed).by(CLANG_22_O2)));
        programs.push(Source::Threads.by(RUSTC_LTO));
    }
    behave_the_same(&programs, MAIN_RELEASES, "-O2");
}
