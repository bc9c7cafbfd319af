//! A bad set-up as Cargo shows it. `tests/host` has the wording of each message.

use std::process::Command;

use crate::mentions::assert_mentions;
use crate::project::{Project, errors_of, host, manifest, on_checkout, version_of};

#[track_caller]
fn assert_one_plain_message(build: &mut Command, parts: &[&str]) {
    let errors = errors_of(build);
    assert_mentions(&errors, parts);
    assert_mentions(&errors, &["To fix it"]);
    assert_eq!(errors.lines().filter(|line| line.starts_with("error")).count(), 1, "{errors}");
    assert!(!errors.contains("panicked") && !errors.contains("cargo:"), "{errors}");
}

#[test]
fn each_stops_the_build_with_one_plain_message() {
    let project = Project::tour(&on_checkout(&[]));
    let too_old = format!("LLVM {} (", version_of(&host(7)));
    assert_one_plain_message(&mut project.build_on(7), &[&too_old, "is too old"]);
    let cases: [(_, _, &[_]); 6] = [
        ("LLVM_COMPAT_PREFIX", "/etc", &["/etc has no bin/llvm-config"]),
        ("LLVM_COMPAT_VERSION", "15", &["LLVM_COMPAT_VERSION=15", &version_of(&host(22))]),
        ("LLVM_COMPAT_LINK", "statik", &["`statik`"]),
        ("CXX", "no-such-compiler", &["C++17 compiler", "`no-such-compiler` cannot be run"]),
        ("CXX", "false", &["C++17 compiler", "`false` failed"]),
        ("CXXFLAGS", "-nostdinc++", &["cannot compile its adaptor against LLVM 22"]),
    ];
    for (name, value, parts) in cases {
        assert_one_plain_message(project.build_on(22).env(name, value), parts);
    }
}

#[test]
fn two_pins_are_refused_with_both_named() {
    let dependencies = on_checkout(&["llvm-17"]) + "library = { path = 'library' }";
    let project = Project::new(&dependencies, "fn main() {}");
    project.write("library/Cargo.toml", &manifest("library", &on_checkout(&["llvm-14"])));
    project.write("library/src/lib.rs", "");
    assert_one_plain_message(&mut project.cargo("build"), &["`llvm-14`", "`llvm-17`"]);
}

#[test]
fn no_failing_tool_shows_the_environment() {
    const CANARY: &str = "canary-4f1d9c";
    let project = Project::tour(&on_checkout(&[]));
    let cases: [(_, _, &[_]); 3] = [
        ("CXXFLAGS", "-include absent.h", &["absent.h", "the command was: ", "\"-include\""]),
        ("CXX", "false", &["`false` failed"]),
        ("AR", "false", &["into an archive"]),
    ];
    for (name, value, parts) in cases {
        let errors = errors_of(project.build_on(22).env(name, value).env("MY_TOKEN", CANARY));
        assert_mentions(&errors, parts);
        assert!(!errors.contains(CANARY) && !errors.contains("MY_TOKEN"), "{errors}");
    }
}
