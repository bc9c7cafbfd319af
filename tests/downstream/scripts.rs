//! `ci/with-llvm`, `ci/matrix` and `ci/tool`, from a folder that is not the checkout.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::{env, fs};

use crate::mentions::assert_mentions;
use crate::project::{Project, errors_of, host, version_of};
use crate::support::{output, project_path, stdout};

/// A release that no machine has, so that only a made-up package manager can provide it.
const ABSENT: &str = "91";

fn script(project: &Project, name: &str, arguments: &[&str]) -> Command {
    let mut script = project.command(project_path("ci").join(name));
    script.args(arguments).env_remove("CI");
    script
}

/// Gives a script an empty cache, and a PATH with the basic utilities but no package manager.
fn isolate<'a>(project: &Project, script: &'a mut Command) -> &'a mut Command {
    let utilities = "bash sh dirname sed seq mkdir rm tail flock true chmod printenv";
    fs::create_dir_all(project.path("bin")).unwrap();
    for name in utilities.split(' ').filter(|name| !project.path("bin").join(name).exists()) {
        let path = env::var_os("PATH").unwrap();
        let mut places = env::split_paths(&path).map(|folder| folder.join(name));
        symlink(places.find(|path| path.is_file()).unwrap(), project.path("bin").join(name))
            .unwrap();
    }
    script.env("PATH", project.path("bin")).env("XDG_CACHE_HOME", project.path("cache"))
}

/// The cells of the table at the end of the output, without the times.
fn table(printed: &[u8]) -> Vec<String> {
    let printed = String::from_utf8_lossy(printed);
    let rows = printed.lines().skip_while(|line| !line.starts_with("LLVM ")).skip(1);
    rows.map(|row| row.split_whitespace().take(3).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn with_llvm_passes_on_the_host_the_arguments_and_the_status() {
    let project = Project::new("", "");
    let report = r#"printf '%s\n' "$LLVM_COMPAT_PREFIX" "$LLVM_SYS_170_PREFIX" "$1"; exit 7"#;
    let arguments = ["17", "--", "sh", "-c", report, "sh", "two $words"];
    let result = output(&mut script(&project, "with-llvm", &arguments));
    let prefix = host(17).display().to_string();
    assert_eq!(
        String::from_utf8_lossy(&result.stdout),
        format!("{prefix}\n{prefix}\ntwo $words\n")
    );
    assert_eq!(result.status.code(), Some(7));

    let mut unversioned = script(&project, "with-llvm", &["--", "printenv", "LLVM_COMPAT_PREFIX"]);
    assert_eq!(stdout(unversioned.env("LLVM_COMPAT_VERSION", "17")).trim_end(), prefix);
    assert_eq!(stdout(unversioned.env("LLVM_COMPAT_PREFIX", "/mine")), "/mine\n");
}

#[test]
fn wrong_usage_has_status_2() {
    let project = Project::new("", "");
    let mistakes: [(_, &[_]); 6] = [
        ("with-llvm", &[]),
        ("with-llvm", &["17", "true"]),
        ("with-llvm", &["13", "--", "true"]),
        ("matrix", &["17", "--"]),
        ("matrix", &["17-15", "--", "true"]),
        ("tool", &["../llvm-17"]),
    ];
    for (name, arguments) in mistakes {
        let result = output(&mut script(&project, name, arguments));
        assert_eq!(result.status.code(), Some(2), "{name} {arguments:?}");
        assert_mentions(&String::from_utf8_lossy(&result.stderr), &["Usage: ci/"]);
    }
}

#[test]
fn the_matrix_runs_every_cell_and_fails_if_one_does() {
    let project = Project::new("", "");
    let [v16, v17] = [16, 17].map(|major| version_of(&host(major)));
    let opaque_only = r#"[ "$LLVM_COMPAT_POINTERS" = opaque ]"#;
    let mut matrix = script(&project, "matrix", &["16-17,17", "--", "sh", "-c", opaque_only]);
    let result = output(&mut matrix);
    let rows = [(&v16, "opaque passed"), (&v16, "typed FAILED"), (&v17, "opaque passed")];
    assert_eq!(table(&result.stdout), rows.map(|(version, rest)| format!("{version} {rest}")));
    assert_mentions(&String::from_utf8_lossy(&result.stderr), &["[2/3] LLVM 16, typed", "1 of 3"]);
    assert_eq!(result.status.code(), Some(1));

    assert_eq!(table(stdout(matrix.env("LLVM_COMPAT_POINTERS", "opaque")).as_bytes()).len(), 2);
}

#[test]
fn a_version_that_cannot_be_had_is_named_and_fails_only_in_ci() {
    let project = Project::new("", "");
    let errors =
        errors_of(isolate(&project, &mut script(&project, "with-llvm", &[ABSENT, "--", "true"])));
    assert_mentions(&errors, &["LLVM 91 cannot be had", "llvm-91-dev", "micromamba"]);

    let mut matrix = script(&project, "matrix", &["17", ABSENT, "--", "true"]);
    isolate(&project, &mut matrix).env("LLVM_COMPAT_PREFIX", host(17));
    assert_eq!(table(stdout(&mut matrix).as_bytes())[1], "91 opaque cannot");
    assert_mentions(&errors_of(matrix.env("CI", "true")), &["under CI=true"]);
}

#[test]
fn a_missing_llvm_is_installed_once_even_after_an_interrupted_attempt() {
    let project = Project::new("", "");
    let mut with_llvm =
        script(&project, "with-llvm", &[ABSENT, "--", "printenv", "LLVM_COMPAT_PREFIX"]);
    isolate(&project, &mut with_llvm);
    project.write("bin/mamba", include_str!("mamba.sh"));
    fs::set_permissions(project.path("bin/mamba"), fs::Permissions::from_mode(0o755)).unwrap();
    project.write("cache/llvm-compat/llvm-91/conda-meta/half-done", "");

    let prefix = project.path("cache/llvm-compat/llvm-91");
    for _ in 0..2 {
        assert_eq!(stdout(&mut with_llvm).trim_end(), prefix.to_str().unwrap());
    }
    assert!(!prefix.join("conda-meta/half-done").exists());
    let calls = fs::read_to_string(project.path("mamba-calls")).unwrap();
    assert_eq!(calls.lines().count(), 1);
    assert_mentions(&calls, &["create ", "--channel conda-forge llvmdev=91"]);
}
