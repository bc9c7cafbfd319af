//! Unusual and bad set-ups as Cargo shows them. `tests/host` has the wording of each message.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use crate::mentions::assert_mentions;
use crate::project::{
    Project, assert_tour_runs, errors_of, host, manifest, on_checkout, target_dir, version_of,
};
use crate::support::{project_path, stdout, succeed, tool_prefix};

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
    let cases: [(_, _, &[_]); 7] = [
        ("LLVM_COMPAT_PREFIX", "/etc", &["/etc has no bin/llvm-config"]),
        ("LLVM_COMPAT_VERSION", "15", &["LLVM_COMPAT_VERSION=15", &version_of(&host(22))]),
        ("LLVM_COMPAT_ADAPTOR_CACHE", "my-cache", &["`my-cache`", "absolute path"]),
        ("LLVM_COMPAT_LINK", "statik", &["`statik`"]),
        ("CXX", "no-such-compiler", &["C++17 compiler", "`no-such-compiler` cannot be run"]),
        ("CXX", "false", &["C++17 compiler", "`false` failed"]),
        ("CXXFLAGS", "-nostdinc++", &["cannot compile its adaptor against LLVM 22"]),
    ];
    for (name, value, parts) in cases {
        assert_one_plain_message(project.build_on(22).env(name, value), parts);
    }
    assert!(!project_path("my-cache").exists());
}

#[test]
fn a_static_c_runtime_is_refused() {
    let project = Project::tour(&on_checkout(&[]));
    let mut build = project.build_on(22);
    // With a target, the flags spare the build scripts, which then need no rebuild.
    build.args(["--target", "x86_64-unknown-linux-gnu"]);
    build.env("RUSTFLAGS", "-Ctarget-feature=+crt-static");
    for link in ["shared", "static"] {
        assert_one_plain_message(build.env("LLVM_COMPAT_LINK", link), &["=-crt-static"]);
    }
}

#[test]
fn an_llvm_for_another_c_library_is_refused() {
    let project = Project::tour(&on_checkout(&[]));
    for target in ["x86_64-unknown-linux-musl", "x86_64-pc-windows-gnu"] {
        // The build script needs no standard library for the target; other crates may fail.
        let errors = errors_of(project.build_on(22).args(["--keep-going", "--target", target]));
        assert_mentions(&errors, &[&format!("-linux-gnu, not for {target}"), "Cross-compiling"]);
    }
}

#[test]
fn cxxflags_cannot_change_what_must_agree_with_llvm() {
    let project = Project::tour(&on_checkout(&[]));
    let mut build = project.build_on(17);
    build.env("CXXFLAGS", "-std=c++11 -UNDEBUG -flto");
    assert_tour_runs(&mut project.program(&mut build), &version_of(&host(17)));
}

/// rustc's own LLVM is laid out like this.
#[test]
fn the_shared_library_may_be_a_linker_script() {
    let project = Project::tour(&on_checkout(&[]));
    let config = tool_prefix("system-llvm").join("bin/llvm-config");
    let ask = |question| stdout(Command::new(&config).args(["--link-shared", question]));
    let (library, include) = (ask("--libfiles"), ask("--includedir"));
    let library = Path::new(library.trim_end());

    // In the same place at each run, so that its adaptor stays in the cache.
    let prefix = target_dir().join("scripted llvm");
    _ = fs::remove_dir_all(&prefix);
    for folder in ["bin", "lib"] {
        fs::create_dir_all(prefix.join(folder)).unwrap();
    }
    symlink(include.trim_end(), prefix.join("include")).unwrap();
    succeed(Command::new("cp").arg("-p").arg(&config).arg(prefix.join("bin")));
    fs::copy(library, prefix.join("lib/libLLVM.so.real")).unwrap();
    let script = prefix.join("lib").join(library.file_name().unwrap());
    fs::write(script, "INPUT(libLLVM.so.real)\n").unwrap();

    let mut program = project.program(project.cargo("build").env("LLVM_COMPAT_PREFIX", &prefix));
    assert_tour_runs(&mut program, &version_of(&prefix));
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
    // Setting AR would stop the builds of other crates first.
    project
        .write("bin/ar", "#!/bin/sh\ncase $* in *llvm_compat*) exit 1 ;; esac\n/usr/bin/ar \"$@\"");
    fs::set_permissions(project.path("bin/ar"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let cases: [(_, _, &[_]); 3] = [
        ("CXXFLAGS", "-include absent.h", &["absent.h", "the command was: ", "\"-include\""]),
        ("CXX", "false", &["`false` failed"]),
        ("PATH", &path, &["into an archive"]),
    ];
    for (name, value, parts) in cases {
        let errors = errors_of(project.build_on(22).env(name, value).env("MY_TOKEN", CANARY));
        assert_mentions(&errors, parts);
        assert!(!errors.contains(CANARY) && !errors.contains("MY_TOKEN"), "{errors}");
    }
}
