//! Judging IR by a real release of LLVM: its verifier, its `llc`, a link and a run.
//!
//! Failures are values rather than panics, so that [`check_all`] can list every case that fails.

use std::fmt::Display;
use std::fs;
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::thread;

use llvm_compat::Pointers;
use llvm_compat::translate::{Dialect, Options, convert};
use tempfile::TempDir;

use super::{output, succeed, tool};

/// The releases that every program goes through.
pub const MAIN_RELEASES: [u32; 5] = [5, 7, 11, 14, 17];
/// The releases for which bitcode is written.
pub const ALL_RELEASES: RangeInclusive<u32> = 5..=22;
const OLDEST_HOST: u32 = 14;

/// What went wrong, in the words of the tool that found it.
pub type Verdict<T = ()> = Result<T, String>;

/// Whether the long lists of cases are wanted.
pub fn full_run() -> bool {
    std::env::var_os("LLVM_COMPAT_TEST_FULL").is_some_and(|value| value == "1")
}

/// All releases in a full run, and otherwise the main ones.
pub fn releases() -> Vec<u32> {
    if full_run() { ALL_RELEASES.collect() } else { MAIN_RELEASES.to_vec() }
}

/// All releases in a full run, and otherwise those that other quick tests install anyway.
pub fn installed_releases() -> Vec<u32> {
    let is_host = |release: u32| release >= OLDEST_HOST;
    ALL_RELEASES.filter(|&release| is_host(release) || releases().contains(&release)).collect()
}

/// Each release that can be a host, with each pointer mode that it has.
pub fn host_modes() -> Vec<(u32, Pointers)> {
    let modes = (OLDEST_HOST..=*ALL_RELEASES.end())
        .flat_map(|release| [(release, Pointers::Typed), (release, Pointers::Opaque)]);
    modes
        .filter(|&(release, mode)| Dialect::llvm(release).unwrap().supports_pointers(mode))
        .collect()
}

/// Bitcode from the `llvm-as` of `release`.
pub fn assemble(release: impl Display, text: &str) -> Vec<u8> {
    let subject = Subject::new(release, text.as_bytes());
    if subject.tools == "llvm-23" && !full_run() {
        return succeed(clang_23(subject.path(), text).args(["-c", "-emit-llvm", "-o", "-"]))
            .stdout;
    }
    succeed(subject.tool("llvm-as").args(["-o", "-"])).stdout
}

/// LLVM 23 as the reader of a module with this text, which it leaves as it is. A quick run has
/// that release only as clang.
pub fn clang_23(module: &Path, text: &str) -> Command {
    let triple =
        text.lines().find_map(|line| line.strip_prefix("target triple = \"")?.strip_suffix('"'));
    let mut clang = tool("clang-23", "clang");
    clang.args(["-w", "-nogpulib", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"]);
    clang.args(triple.map(|triple| format!("--target={triple}"))).arg(module);
    clang
}

/// As [`assemble`], for IR that the verifier would refuse or could not get through.
pub fn assemble_unverified(release: impl Display, text: &str) -> Vec<u8> {
    let subject = Subject::new(release, text.as_bytes());
    succeed(subject.tool("llvm-as").args(["-disable-verify", "-o", "-"])).stdout
}

/// How a program ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    pub status: i32,
    pub printed: String,
}

/// A module, as bitcode or text, before the tools of one release.
pub struct Subject {
    tools: String,
    directory: TempDir,
    input: PathBuf,
    /// Puts the tools in the pointer mode that is not their default.
    mode_option: Option<&'static str>,
}

impl Subject {
    /// `release` is such as `7` or `"3.8"`.
    pub fn new(release: impl Display, ir: &[u8]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let name = if ir.starts_with(b"BC\xC0\xDE") { "module.bc" } else { "module.ll" };
        let input = directory.path().join(name);
        fs::write(&input, ir).unwrap();
        Self { tools: format!("llvm-{release}"), directory, input, mode_option: None }
    }

    /// `bitcode` after conversion for `release`.
    pub fn converted(release: u32, bitcode: &[u8]) -> Verdict<Self> {
        Self::converted_with(release, Dialect::llvm(release).unwrap().default_pointers(), bitcode)
    }

    pub fn converted_with(release: u32, pointers: Pointers, bitcode: &[u8]) -> Verdict<Self> {
        let dialect = Dialect::llvm(release).unwrap();
        let converted = convert(bitcode, Options::new(dialect).pointers(pointers));
        let subject = Self::new(release, &converted.map_err(|error| error.message().to_owned())?);
        Ok(subject.in_mode(dialect, pointers))
    }

    /// For a module of `dialect` whose pointers may not be its default ones.
    pub fn in_mode(self, dialect: Dialect, pointers: Pointers) -> Self {
        let option =
            if pointers == Pointers::Typed { "-opaque-pointers=0" } else { "-opaque-pointers" };
        Self { mode_option: (pointers != dialect.default_pointers()).then_some(option), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.input
    }

    /// A command that gives the module to one of the release's programs.
    pub fn tool(&self, program: &str) -> Command {
        let mut command = tool(&self.tools, program);
        command.args(self.mode_option).arg(&self.input);
        command
    }

    /// The verifier must pass it without a word, for it only warns as it discards bad debug info.
    pub fn verify(&self) -> Verdict {
        quietly(self.tool("opt").arg("-disable-output")).map(drop)
    }

    pub fn disassemble(&self) -> Verdict<String> {
        quietly(self.tool("opt").args(["-S", "-o", "-"]))
    }

    /// The object file from `llc` at a `level` such as `-O0`, which must not warn either.
    pub fn compile(&self, level: &str) -> Verdict<PathBuf> {
        let object = self.directory.path().join("module.o");
        let options = [level, "-filetype=obj", "-relocation-model=pic", "-o"];
        quietly(self.tool("llc").args(options).arg(&object))?;
        Ok(object)
    }

    /// Verifies, compiles and links with a compiler driver such as `cc`.
    pub fn link(&self, level: &str, mut linker: Command) -> Verdict<PathBuf> {
        self.verify()?;
        let executable = self.directory.path().join("program");
        let linked = output(linker.arg(self.compile(level)?).arg("-o").arg(&executable));
        if !linked.status.success() {
            return Err(format!("it does not link:\n{}", excerpt(&linked.stderr)));
        }
        Ok(executable)
    }

    /// Verifies, compiles, links and runs.
    pub fn run(&self, level: &str, linker: Command) -> Verdict<Outcome> {
        let ran = output(Command::new("timeout").arg("60").arg(self.link(level, linker)?));
        let Some(status) = ran.status.code() else {
            return Err(format!("it ended with {}:\n{}", ran.status, excerpt(&ran.stderr)));
        };
        Ok(Outcome { status, printed: String::from_utf8_lossy(&ran.stdout).into_owned() })
    }

    /// Runs it; it must print `expected` and exit with 0.
    pub fn prints(&self, level: &str, linker: Command, expected: &str) -> Verdict {
        let Outcome { status, printed } = self.run(level, linker)?;
        if let Some((got, wanted)) = printed.lines().zip(expected.lines()).find(|(a, b)| a != b) {
            return Err(format!("it printed `{got}` in place of `{wanted}`"));
        }
        if status != 0 || printed != expected {
            let (got, wanted) = (printed.len(), expected.len());
            return Err(format!("it exited with {status} after printing {got} of {wanted} bytes"));
        }
        Ok(())
    }
}

/// What a command prints, if it succeeds with nothing on standard error.
pub fn quietly(command: &mut Command) -> Verdict<String> {
    let ran = output(command);
    if !ran.status.success() || !ran.stderr.is_empty() {
        let program = command.get_program().display();
        return Err(format!("{program} ({}):\n{}", ran.status, excerpt(&ran.stderr)));
    }
    Ok(String::from_utf8_lossy(&ran.stdout).into_owned())
}

fn excerpt(message: &[u8]) -> String {
    String::from_utf8_lossy(&message[..message.len().min(700)]).into_owned()
}

/// Checks every named case, on all cores, and then fails with the list of those that failed.
#[track_caller]
pub fn check_all<Case: Send>(
    cases: impl IntoIterator<Item = (String, Case)>,
    check: impl Fn(Case) -> Verdict + Sync,
) {
    let cases: Vec<_> = cases.into_iter().collect();
    let count = cases.len();
    assert!(count > 0, "there are no cases");
    let (waiting, failures) = (Mutex::new(cases.into_iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            scope.spawn(|| {
                while let Some((name, case)) = next() {
                    if let Err(problem) = check(case) {
                        failures.lock().unwrap().push(format!("{name}: {problem}"));
                    }
                }
            });
        }
    });
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{} of {count} failed:\n{}", failures.len(), failures.join("\n"));
}
