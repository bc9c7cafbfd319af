//! A coroutine that its compiler has not split is split by another release's optimiser.

use std::process::Command;

use crate::support::readers::{Subject, check_all, installed_releases};
use crate::support::{project_path, succeed, tool};

const PRINTED: &str = "0 | 1 | | 2 | other | threw 3\n";

#[test]
fn another_release_splits_it() {
    let unoptimised = ["-Xclang", "-disable-llvm-passes", "-emit-llvm"].as_slice();
    let mut cases = Vec::new();
    for (clang, options) in [(14, unoptimised), (22, unoptimised), (22, &["-flto=thin"])] {
        let mut command = tool(&format!("clang-{clang}"), "clang++");
        command.args(["-std=c++20", "-O2", "-c", "-o", "-"]).args(options);
        let bitcode = succeed(command.arg(project_path("tests/intrinsics/coroutine.cpp"))).stdout;
        for release in installed_releases().into_iter().filter(|&it| it >= 11) {
            cases.push((
                format!("from {clang} {options:?} on {release}"),
                (bitcode.clone(), release),
            ));
        }
    }
    check_all(cases, |(bitcode, release)| {
        let converted = Subject::converted(release, &bitcode)?;
        let mut opt = converted.tool("opt");
        opt.args(["-O2", "-o", "-"]).args((release < 13).then_some("-enable-coroutines"));
        Subject::new(release, &succeed(&mut opt).stdout).prints("-O2", Command::new("c++"), PRINTED)
    });
}
