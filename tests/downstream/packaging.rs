//! The crate as it is published, and as it comes from a git repository.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::mentions::assert_mentions;
use crate::project::{
    Project, assert_tour_runs, cases, full_run, host, on_checkout, target_dir, version_of,
};
use crate::support::{project_path, stdout, succeed, tool};

const PACKAGE: &str = concat!("llvm-compat-", env!("CARGO_PKG_VERSION"));

fn cargo_package(project: &Project) -> Command {
    let mut package = project.cargo("package");
    package.args(["--allow-dirty", "--no-verify", "--manifest-path"]);
    package.arg(project_path("Cargo.toml"));
    package
}

/// A place that Cargo can take the crate from.
#[derive(Clone, Copy)]
enum Origin {
    Package,
    Git,
}

/// The crate at such a place: `path = "..."` in a manifest is `--path ...` for `cargo install`.
struct Copy {
    key: &'static str,
    location: String,
    _folder: TempDir,
}

impl Origin {
    fn provide(self, project: &Project) -> Copy {
        let folder = TempDir::new().unwrap();
        let shown = folder.path().display();
        let (key, location) = match self {
            Self::Package => {
                succeed(&mut cargo_package(project));
                let archive = target_dir().join(format!("package/{PACKAGE}.crate"));
                succeed(Command::new("tar").arg("-xf").arg(archive).current_dir(&folder));
                ("path", format!("{shown}/{PACKAGE}"))
            }
            Self::Git => {
                commit_working_tree(folder.path());
                ("git", format!("file://{shown}"))
            }
        };
        Copy { key, location, _folder: folder }
    }
}

/// Makes a repository of the checkout as it is now, committed or not.
fn commit_working_tree(repository: &Path) {
    let git = || {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@localhost", "--git-dir"]);
        git.arg(repository);
        git
    };
    succeed(git().args(["init", "--bare"]));
    for step in [&["add", "--all"][..], &["commit", "--no-gpg-sign", "--message", "Snapshot"]] {
        succeed(git().args(["--work-tree", "."]).args(step).current_dir(project_path("")));
    }
}

#[test]
fn the_package_holds_no_tests_or_scripts() {
    let project = Project::new("", "");
    let files = stdout(cargo_package(&project).arg("--list"));
    let needed =
        ["LICENSE-APACHE", "LICENSE-MIT", "build.rs", "cpp/adaptor.h", "src/sys/bindings.rs"];
    assert_mentions(&files, &needed);
    let is_ballast =
        |file: &&str| ["tests/", "ci/", "fuzz/", "benches/"].iter().any(|d| file.starts_with(d));
    assert_eq!(files.lines().find(is_ballast), None);
}

#[test]
fn the_tour_runs_from_each_origin() {
    let project = Project::tour("");
    for (origin, release_link) in cases(&[(Origin::Package, "shared")], &[(Origin::Git, "static")])
    {
        let copy = origin.provide(&project);
        project.depend_on(&format!("llvm-compat = {{ {} = '{}' }}", copy.key, copy.location));
        // The project's release profile has fat LTO.
        let slow = [("static", "dev"), (release_link, "release")];
        for (link, profile) in cases(&[("shared", "dev")], &slow) {
            let mut build = project.build_on(22);
            build.env("LLVM_COMPAT_LINK", link).args((profile == "release").then_some("--release"));
            assert_tour_runs(&mut project.program(&mut build), &version_of(&host(22)));
        }
    }
}

fn install(project: &Project, copy: &Copy) -> Command {
    let mut install = project.cargo("install");
    install.args("llvm-compat --locked --force --features cli --root installed".split(' '));
    install.arg(format!("--{}", copy.key)).arg(&copy.location);
    install
}

fn installed(project: &Project) -> Command {
    let mut program = project.command(project.path("installed/bin/llvm-compat"));
    program.env_clear();
    program
}

#[test]
fn the_program_installs_with_and_without_llvm() {
    let project = Project::new("", "");
    let sample = project_path("tests/cli/inputs/answer.ll");
    succeed(tool("llvm-22", "llvm-as").arg(&sample).arg("-o").arg(project.path("new.bc")));
    for origin in cases(&[Origin::Git], &[Origin::Package]) {
        let copy = origin.provide(&project);
        // Whatever looked for an LLVM or a C++ compiler would fail.
        let neither = [("LLVM_COMPAT_PREFIX", "/nowhere"), ("CXX", "false"), ("CC", "false")];
        succeed(install(&project, &copy).args(["--debug", "--no-default-features"]).envs(neither));
        succeed(installed(&project).args(["convert", "new.bc", "--to", "7", "-o", "old.bc"]));
        succeed(
            tool("llvm-7", "opt").args(["-verify", "-disable-output"]).arg(project.path("old.bc")),
        );

        if full_run() {
            // An optimised build takes minutes, so only the package gets one.
            let profile = matches!(origin, Origin::Git).then_some("--debug");
            succeed(install(&project, &copy).args(profile).env("LLVM_COMPAT_PREFIX", host(22)));
            assert_eq!(
                installed(&project).args(["run", "old.bc"]).status().unwrap().code(),
                Some(42)
            );
        }
    }
}

#[test]
fn documentation_builds_with_no_llvm() {
    let project = Project::tour(&on_checkout(&[]));
    let mut doc = project.cargo("doc");
    doc.args(["--no-deps", "--package", "llvm-compat"]);
    succeed(doc.envs([("DOCS_RS", "1"), ("LLVM_COMPAT_PREFIX", "/nowhere"), ("CXX", "false")]));
    assert!(target_dir().join("doc/llvm_compat/struct.Module.html").is_file());
}
