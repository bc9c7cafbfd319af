//! A crate in a temporary folder that depends on llvm-compat.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use tempfile::TempDir;

pub use crate::readers::full_run;
use crate::support::{output, project_path, stdout, succeed, tool_prefix};

pub const TOUR_RESULT: &str = "sum = 6.5";

/// The `quick` cases, and under `ci/test --full` the `slow` ones too.
pub fn cases<T: Clone>(quick: &[T], slow: &[T]) -> Vec<T> {
    if full_run() { [quick, slow].concat() } else { quick.to_vec() }
}

pub fn host(major: u32) -> PathBuf {
    tool_prefix(&format!("llvm-{major}"))
}

pub fn version_of(prefix: &Path) -> String {
    stdout(Command::new(prefix.join("bin/llvm-config")).arg("--version")).trim().to_owned()
}

/// The line of a manifest that takes llvm-compat from the checkout.
pub fn on_checkout(features: &[&str]) -> String {
    format!("llvm-compat = {{ path = {:?}, features = {features:?} }}\n", project_path(""))
}

pub fn source(relative: &str) -> String {
    fs::read_to_string(project_path(relative)).unwrap()
}

/// All projects build here, so that they share their dependencies and rustc's incremental cache.
pub fn target_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("downstream")
}

pub struct Project {
    folder: TempDir,
    /// The shared build folder holds one choice of LLVM at a time.
    _alone: MutexGuard<'static, ()>,
}

impl Project {
    /// A program named `app`.
    pub fn new(dependencies: &str, main: &str) -> Self {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let project = Self {
            folder: tempfile::Builder::new().prefix("a user's crate ").tempdir().unwrap(),
            _alone: ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner),
        };
        project.depend_on(dependencies);
        project.write("src/main.rs", main);
        // The versions of dependencies that the checkout is tested with.
        project.write("Cargo.lock", &source("Cargo.lock"));
        project
    }

    pub fn tour(dependencies: &str) -> Self {
        Self::new(dependencies, &source("examples/tour.rs"))
    }

    pub fn depend_on(&self, dependencies: &str) {
        let profiles = "[profile.dev]\ndebug = false\n[profile.release]\nlto = 'fat'\n";
        self.write("Cargo.toml", &(manifest("app", dependencies) + profiles + "[workspace]\n"));
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn write(&self, relative: &str, contents: &str) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// A command in the project's folder, for which nothing about LLVM is set.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        for (name, _) in env::vars_os() {
            if name.to_string_lossy().starts_with("LLVM_") && name != "LLVM_COMPAT_ADAPTOR_CACHE" {
                command.env_remove(name);
            }
        }
        command.env_remove("LD_LIBRARY_PATH").env_remove("RUST_BACKTRACE");
        command.env("CARGO_TARGET_DIR", target_dir()).env("CARGO_TERM_COLOR", "never");
        command.current_dir(self.folder.path());
        command
    }

    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = self.command(env!("CARGO"));
        cargo.arg(subcommand);
        cargo
    }

    pub fn build_on(&self, major: u32) -> Command {
        let mut build = self.cargo("build");
        build.env("LLVM_COMPAT_PREFIX", host(major));
        build
    }

    /// Builds, and gives a command that runs a copy of the program with an empty environment.
    #[track_caller]
    pub fn program(&self, build: &mut Command) -> Command {
        succeed(build);
        let release = build.get_args().any(|argument| argument == "--release");
        let built = target_dir().join(if release { "release/app" } else { "debug/app" });
        // Copied by another process, since a file that this one has open may be "busy".
        succeed(Command::new("cp").arg(built).arg(self.path("moved")));
        let mut program = Command::new(self.path("moved"));
        program.env_clear().current_dir("/");
        program
    }
}

pub fn manifest(name: &str, dependencies: &str) -> String {
    format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{dependencies}\n")
}

/// What a command that must fail prints on standard error.
#[track_caller]
pub fn errors_of(command: &mut Command) -> String {
    let output = output(command);
    assert!(!output.status.success(), "{command:?} succeeded");
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// Checks that the tour runs, and on which LLVM.
#[track_caller]
pub fn assert_tour_runs(program: &mut Command, version: &str) {
    let printed = stdout(program);
    assert!(printed.starts_with(&format!("LLVM {version}, ")), "{printed}");
    assert_eq!(printed.lines().last(), Some(TOUR_RESULT));
}

/// Whether the program asks the loader for an LLVM, and by which name.
pub fn needed_llvm(program: &Command) -> Option<String> {
    let section = stdout(Command::new("readelf").arg("--dynamic").arg(program.get_program()));
    let names = section.lines().filter_map(|line| line.split(['[', ']']).nth(1));
    names.map(str::to_owned).find(|name| name.contains("libLLVM"))
}
