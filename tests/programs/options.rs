//! What clang emits for other targets and under other options passes each release's verifier, and
//! its `llc` compiles it.

use crate::corpus::Source::{self, Classes, Extensions, Records};
use crate::readers::{MAIN_RELEASES, Subject, check_all, full_run};
use crate::support::{succeed, tool};

/// A triple, with the oldest of the main releases that has a back end for it.
const TARGETS: &[(&str, u32)] = &[
    ("aarch64-linux-gnu", 5),
    ("i686-pc-windows-msvc", 5),
    ("mips64el-linux-gnuabi64", 5),
    ("powerpc64le-linux-gnu", 5),
    ("s390x-linux-gnu", 5),
    ("wasm32-wasi", 11),
    ("arm64-apple-macos11", 5),
    ("armv7-linux-gnueabihf", 5),
    ("i686-linux-gnu", 5),
    ("powerpc64-linux-gnu", 5),
    ("riscv64-linux-gnu", 11),
    ("x86_64-apple-macos11", 5),
    ("x86_64-pc-windows-msvc", 5),
    ("x86_64-w64-mingw32", 5),
];

const OPTIONS: &[(Source, &str)] = &[
    (Extensions, "-O3 -march=x86-64-v3 -ffast-math"),
    (Classes, "-O2 -g -gsplit-dwarf -gembed-source -gpubnames -gkey-instructions -ftrapv -pg"),
    (Classes, "-O1 -g -fsanitize=address,undefined"),
    (Records, "-O2 -g -Xclang -disable-llvm-passes -D_FORTIFY_SOURCE=3"),
    (Classes, "-O1 -flto -fvisibility=hidden -fwhole-program-vtables -fstrict-vtable-pointers"),
    (Classes, "-O1 -fsanitize=thread -fsanitize-coverage=trace-pc-guard,pc-table"),
    (Classes, "-O1 -fprofile-instr-generate -fcoverage-mapping"),
    (Extensions, "-O3 -march=sapphirerapids -mprefer-vector-width=512"),
    (Extensions, "-Oz -g -fdebug-macro -fstack-protector-all -fstack-clash-protection"),
    (Records, "-O2 -g -Xclang -new-struct-path-tbaa -fextend-variable-liveness"),
];

/// Each case has clang's options and the oldest release to try. A quick run takes the first `quick`
/// of them, and only that release.
#[track_caller]
fn compile_everywhere(cases: impl Iterator<Item = (Source, String, u32)>, quick: usize) {
    let [cases_wanted, releases_wanted] = if full_run() { [usize::MAX; 2] } else { [quick, 1] };
    let named = cases.take(cases_wanted).map(|case| (format!("{:?} {}", case.0, case.1), case));
    check_all(named, |(source, options, oldest)| {
        let mut clang = tool("clang-22", "clang");
        clang.args(["-w", "-c", "-emit-llvm", "-o", "-"]).args(options.split(' '));
        let bitcode = succeed(clang.arg(source.path())).stdout;
        let releases = MAIN_RELEASES.into_iter().filter(|&release| release >= oldest);
        releases.take(releases_wanted).try_for_each(|release| {
            let compiled = Subject::converted(release, &bitcode)
                .and_then(|subject| subject.verify().and_then(|()| subject.compile("-O1")));
            compiled.map(drop).map_err(|problem| format!("on {release}: {problem}"))
        })
    });
}

#[test]
fn other_targets() {
    let cases = TARGETS.iter().flat_map(|&(triple, oldest)| {
        [Extensions, Classes].map(|source| (source, format!("--target={triple} -O2 -g"), oldest))
    });
    compile_everywhere(cases, 12);
}

#[test]
fn other_options() {
    let oldest = if full_run() { 5 } else { 11 };
    compile_everywhere(OPTIONS.iter().map(|row| (row.0, row.1.to_owned(), oldest)), 5);
}
