//! Real programs behave the same when an older LLVM reads them as text.

use crate::corpus::{
    CLANG_22_O0, CLANG_22_O2, CLANG_22_O2_G, CLANG_23_O2, CSMITH_SEEDS, Program, Source,
    large_programs, small_programs,
};
use crate::readers::{Subject, check_all, full_run};
use crate::text;

/// Every program in a full run, and else one of each kind.
pub fn programs() -> Vec<Program> {
    if full_run() {
        return [large_programs(), small_programs()].concat();
    }
    vec![
        Source::Lua.by(CLANG_22_O2),
        Source::Containers.by(CLANG_22_O0),
        Source::Containers.by(CLANG_22_O2_G),
        Source::Records.by(CLANG_23_O2),
        Source::Csmith(CSMITH_SEEDS[0]).by(CLANG_22_O2),
    ]
}

fn behave_the_same(programs: &[Program], releases: &[&str]) {
    let cases = programs.iter().flat_map(|program| {
        releases.iter().map(move |release| (format!("{program} for {release}"), (program, release)))
    });
    check_all(cases, |(program, release)| {
        let subject = Subject::new(release, text(&program.bitcode(), release)?.as_bytes());
        subject.prints("-O0", program.linker(), &program.native_output())
    });
}

#[test]
fn under_llvm_3_8_and_7_and_14() {
    behave_the_same(&programs(), &["3.8", "7", "14"]);
}

#[test]
fn small_ones_under_the_other_releases() {
    let all = "3.9 4 5 6 8 9 10 11 12 13 15 16 17 18 19 20 21 22";
    let releases: Vec<_> = if full_run() { all } else { "15 16 17 19 21" }.split(' ').collect();
    let mut programs =
        vec![Source::Records.by(CLANG_22_O2_G), Source::Containers.by(CLANG_22_O2_G)];
    if full_run() {
        programs.extend([Source::Containers.by(CLANG_22_O0), Source::Containers.by(CLANG_23_O2)]);
    }
    behave_the_same(&programs, &releases);
}
