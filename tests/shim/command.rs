//! `llvm-compat shim` itself: its statuses, messages, cache and prefix.

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::{TempDir, tempdir};

use crate::mentions::assert_mentions;
use crate::pairs::{pair, shim};
use crate::project::{Project, errors_of, host, needed_llvm, version_of};
use crate::support::{output, project_path, stdout, succeed, tool};

fn config(prefix: &Path, options: &str) -> String {
    stdout(Command::new(prefix.join("bin/llvm-config")).args(options.split(' '))).trim_end().into()
}

fn printed_prefix(command: &mut Command) -> PathBuf {
    stdout(command).trim_end().into()
}

/// Links a C program, which prints the release that answers, as the prefix's `llvm-config` says.
fn version_program(prefix: &Path, folder: &TempDir, linkage: &str) -> Command {
    let (source, program) = (folder.path().join("v.c"), folder.path().join("v"));
    let text = "#include <stdio.h>\nvoid LLVMGetVersion(unsigned *, unsigned *, unsigned *);\n\
                int main(void) { unsigned n; LLVMGetVersion(&n, 0, 0); printf(\"%u\", n); }";
    fs::write(&source, text).unwrap();
    let mut link = Command::new("c++");
    link.args(["-x", "c"]).arg(source).arg("-o").arg(&program).arg(config(prefix, "--ldflags"));
    succeed(link.arg(config(prefix, &format!("--libs {linkage}"))));
    let mut program = Command::new(program);
    program.env_clear();
    program
}

#[test]
fn the_command_gets_the_prefix_and_keeps_its_status() {
    let (on, report) = (pair(18, 22), r#"printf '%s\n' "$LLVM_SYS_181_PREFIX" "$1"; exit 7"#);
    let ran = output(on.shim().args(["--", "sh", "-c", report, "sh", "two $words"]));
    let expected = format!("{}\ntwo $words\n", on.prefix().display());
    assert_eq!((String::from_utf8(ran.stdout).unwrap(), ran.status.code()), (expected, Some(7)));
    let killed = output(on.shim().args(["--", "sh", "-c", "kill -TERM $$"]));
    assert_eq!(killed.status.signal(), Some(15));
    for (program, status) in [("no-such-program", 127), ("/dev/null", 126)] {
        assert_eq!(output(on.shim().args(["--", program])).status.code(), Some(status));
    }
}

#[test]
fn the_prefix_answers_every_option_and_has_the_hosts_tools() {
    let prefix = pair(18, 22).prefix();
    let help = errors_of(&mut tool("llvm-22", "llvm-config"));
    let options: Vec<_> =
        help.lines().filter_map(|line| line.strip_prefix("  --")?.split(' ').next()).collect();
    assert!(options.len() > 20, "{help}");
    for option in options.into_iter().filter(|option| *option != "help") {
        config(&prefix, &format!("--{option}"));
    }
    assert_eq!(config(&prefix, "--version"), "18.1.8");
    assert_eq!(config(&prefix, "--targets-built"), config(&host(22), "--targets-built"));
    let llc = stdout(Command::new(prefix.join("bin/llc")).arg("--version"));
    assert_mentions(&llc, &[&version_of(&host(22))]);
}

#[test]
fn a_prefix_is_made_once_and_programs_outlive_it() {
    let (cache, folder) =
        (tempfile::Builder::new().prefix("a user's cache ").tempdir().unwrap(), tempdir().unwrap());
    // This compiles the shim, so that the race below is for the prefix.
    pair(18, 22).prefix();
    let start = |_| {
        let mut command = pair(18, 22).shim();
        command.env("XDG_CACHE_HOME", cache.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().unwrap()
    };
    let ended = [0, 1, 2].map(start).map(|child| child.wait_with_output().unwrap());
    assert!(ended.iter().all(|one| one.status.success() && one.stdout == ended[0].stdout));
    assert_eq!(ended.iter().filter(|one| !one.stderr.is_empty()).count(), 1);

    let prefix = Path::new(str::from_utf8(&ended[0].stdout).unwrap().trim_end());
    let mut program = version_program(prefix, &folder, "--link-shared");
    cache.close().unwrap();
    assert_eq!(stdout(&mut program), "18");
    assert!(needed_llvm(&program).unwrap().starts_with(host(22).to_str().unwrap()));
}

#[test]
fn a_prefix_is_made_again_when_the_host_changes() {
    let folder = tempdir().unwrap();
    let installed = folder.path().join("llvm");
    let mut command = shim();
    command.env("LLVM_COMPAT_PREFIX", &installed).env("XDG_CACHE_HOME", folder.path()).arg("18");
    symlink(host(15), &installed).unwrap();
    let before = printed_prefix(&mut command);
    let written =
        |prefix: &Path| fs::metadata(prefix.join("bin/llvm-config")).unwrap().modified().unwrap();
    let first_written = written(&before);
    fs::remove_file(&installed).unwrap();
    symlink(host(22), &installed).unwrap();
    let after = printed_prefix(&mut command);
    // Cargo relinks for either.
    assert!(after != before || written(&after) > first_written);
    let program = version_program(&after, &folder, "--link-shared");
    assert_mentions(&needed_llvm(&program).unwrap(), &["22"]);
}

#[test]
fn the_search_takes_no_prefix_and_prefers_the_guests_release() {
    let chosen = |guest: &str, hosts: &[PathBuf]| {
        let mut command = shim();
        let folders = hosts.iter().map(|prefix| prefix.join("bin")).chain(["/bin".into()]);
        command.env("PATH", std::env::join_paths(folders).unwrap());
        let report = stdout(command.args([guest, "--report", "--json"]));
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        (report["host"].as_str().unwrap().to_owned(), report["adapted"].as_array().unwrap().len())
    };
    assert_eq!(chosen("18", &[host(22), host(18)]), (version_of(&host(18)), 0));
    assert_eq!(chosen("23", &[pair(22, 15).prefix(), host(14), host(17)]).0, version_of(&host(17)));
}

#[test]
fn the_report_lists_what_stops_and_what_differs() {
    let report = stdout(pair(22, 15).shim().arg("--report"));
    assert_mentions(
        &report,
        &["answers as LLVM 22", "LLVMConstantPtrAuth", "no target extension types", "written IR"],
    );
    let limits = pair(22, 15).report()["limits"].clone();
    let limit =
        limits.as_array().unwrap().iter().find(|row| row["function"] == "LLVMConstantPtrAuth");
    assert_eq!(limit.unwrap()["effect"], "stops");
}

#[test]
fn a_bad_set_up_gets_its_cause_and_a_fix() {
    let folder = tempdir().unwrap();
    let no_headers = folder.path().join("bare");
    fs::create_dir_all(no_headers.join("bin")).unwrap();
    fs::copy(host(22).join("bin/llvm-config"), no_headers.join("bin/llvm-config")).unwrap();
    symlink(host(22).join("lib"), no_headers.join("lib")).unwrap();
    let cases: [(_, _, _, &[_]); 9] = [
        ("eighteen", "CXX", "c++", &["`eighteen` is not a release"]),
        ("13", "CXX", "c++", &["LLVM 13 is older"]),
        ("181", "CXX", "c++", &["say 18"]),
        ("14", "CXX", "c++", &["has no typed pointers", "opaque pointers"]),
        ("18", "LLVM_COMPAT_PREFIX", "/etc", &["/etc has no bin/llvm-config"]),
        ("18", "LLVM_COMPAT_PREFIX", &host(14).display().to_string(), &["no opaque pointers"]),
        ("18", "LLVM_COMPAT_PREFIX", no_headers.to_str().unwrap(), &["headers"]),
        ("18", "CXX", "no-such-compiler", &["C++17 compiler", "`no-such-compiler`"]),
        ("18", "XDG_CACHE_HOME", "/dev/null/cache", &["cannot write there", "XDG_CACHE_HOME"]),
    ];
    for (guest, name, value, parts) in cases {
        let mut command = shim();
        command.env("LLVM_COMPAT_PREFIX", host(22)).env("MY_TOKEN", "canary").env(name, value);
        let errors = errors_of(command.arg(guest));
        assert_mentions(&errors, parts);
        assert!(errors.contains("To fix it") && !errors.contains("canary"), "{errors}");
    }
    assert_mentions(
        &errors_of(shim().current_dir(folder.path())),
        &["Cargo", "llvm-compat shim 18"],
    );
}

#[test]
fn the_matrix_runs_a_guest_on_its_hosts() {
    let project = Project::new("", "");
    let mut matrix = project.command(project_path("ci/matrix"));
    let report = r#"echo "as $("$LLVM_SYS_181_PREFIX/bin/llvm-config" --version)""#;
    matrix.args(["--shim", "18", "14-15", "22", "--", "sh", "-c", report]);
    let printed = stdout(matrix.env("LLVM_COMPAT_PROGRAM", env!("CARGO_BIN_EXE_llvm-compat")));
    assert_eq!(printed.matches("as 18.1.8\n").count(), 2, "{printed}");
    assert_mentions(&printed, &[&version_of(&host(15)), &version_of(&host(22))]);
}

#[test]
#[ignore = "slow: `ci/test --full shim`"]
fn a_host_with_only_static_libraries_serves_both_linkages() {
    let folder = tempdir().unwrap();
    let installed = folder.path().join("llvm");
    succeed(Command::new("cp").arg("-rs").arg(host(17).join(".")).arg(&installed));
    // It finds its prefix from where it is.
    fs::remove_file(installed.join("bin/llvm-config")).unwrap();
    fs::copy(host(17).join("bin/llvm-config"), installed.join("bin/llvm-config")).unwrap();
    succeed(Command::new("find").arg(installed.join("lib")).args([
        "-name",
        "libLLVM*.so*",
        "-delete",
    ]));
    let prefix = printed_prefix(
        shim().env("LLVM_COMPAT_PREFIX", &installed).env("XDG_CACHE_HOME", folder.path()).arg("21"),
    );
    for linkage in ["--link-shared", "--link-static"] {
        let mut program = version_program(&prefix, &folder, linkage);
        assert_eq!((stdout(&mut program), needed_llvm(&program)), ("21".into(), None));
    }
}
