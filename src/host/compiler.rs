//! Running the C++ compiler.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::install::Install;
use super::platform::{Family, Platform};
use super::problem::{Problem, Result};
use super::{Environment, advice};

/// Builder calls spend their time in LLVM's inline functions, so these are optimised as LLVM
/// itself is.
pub const OPT_LEVEL: u32 = 2;
/// How much of a failing compiler's output to show.
const MAX_OUTPUT_LINES: usize = 30;

pub struct Compiler {
    /// The program with its flags and variables, which every command starts from.
    base: Command,
    is_msvc: bool,
    /// The answer to `--version`.
    banner: String,
}

/// The flags for code that includes the headers of `install`.
pub fn host_flags(install: &Install, platform: &Platform) -> Vec<OsString> {
    let mut flags: Vec<_> = install.abi_flags(platform).into_iter().map(OsString::from).collect();
    for dir in install.include_dirs() {
        // As system headers they cause no warnings, but /usr/include must keep its place.
        let plain = platform.family == Family::Msvc || dir == Path::new("/usr/include");
        flags.extend([if plain { "-I" } else { "-isystem" }.into(), dir.into()]);
    }
    flags
}

pub fn missing(cause: String, env: &Environment) -> Problem {
    Problem::new("wanted a C++17 compiler for its adaptor to LLVM, but found none that works")
        .details([cause])
        .fix(advice::install_compiler(env))
        .fix("set CXX to the compiler to use")
}

impl Compiler {
    /// Checks that `base`, a compiler with its flags, runs.
    pub fn new(base: Command, is_msvc: bool, env: &Environment) -> Result<Self> {
        let mut compiler = Self { base, is_msvc, banner: String::new() };
        let name = compiler.base.get_program().display();
        let answer = compiler.command().arg("--version").stdin(Stdio::null()).output();
        let answer =
            answer.map_err(|error| missing(format!("`{name}` cannot be run: {error}"), env))?;
        if !answer.status.success() && !is_msvc {
            let errors = String::from_utf8_lossy(&answer.stderr);
            let first_line = errors.lines().next().unwrap_or("no message");
            return Err(missing(format!("`{name}` failed ({}): {first_line}", answer.status), env));
        }
        compiler.banner = String::from_utf8_lossy(&answer.stdout).into_owned();
        Ok(compiler)
    }

    /// The compiler that `CXX` and `CXXFLAGS` describe, for use outside a build script.
    pub fn native(install: &Install, platform: &Platform, env: &Environment) -> Result<Self> {
        let named = env.get("CXX")?.unwrap_or("c++");
        // As for the `cc` crate, this is a path, or a program with arguments.
        let mut words: Vec<_> = named.split_whitespace().collect();
        if words.is_empty() || Path::new(named).is_file() {
            words = vec![named];
        }
        let mut base = Command::new(words[0]);
        base.args(&words[1..]).arg(format!("-O{OPT_LEVEL}"));
        base.args(["-fPIC", "-ffunction-sections", "-fdata-sections"]);
        base.args(env.get("CXXFLAGS")?.unwrap_or_default().split_whitespace());
        base.args(host_flags(install, platform));
        Self::new(base, false, env)
    }

    /// All about the compiler that decides what it produces.
    pub fn fingerprint(&self) -> String {
        format!("{} {}", shown(&self.base), self.banner)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(self.base.get_program());
        command.args(self.base.get_args());
        command.envs(self.base.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }

    /// The command that compiles one file.
    pub fn compile_command(&self, source: &Path, object: &Path) -> Command {
        let mut command = self.command();
        if self.is_msvc {
            command.arg("/c").arg(format!("/Fo{}", object.display()));
        } else {
            // Distributions have `-flto` in CXXFLAGS, and Rust's linker cannot read GCC's objects.
            command.args(["-fno-lto", "-fvisibility-inlines-hidden", "-c", "-o"]).arg(object);
        }
        command.arg(source);
        command
    }

    /// Where the linker finds a library by itself, given its file name.
    pub fn find_library(&self, file_name: &str) -> Option<PathBuf> {
        let path = self.ask_for_path(&format!("-print-file-name={file_name}"))?;
        // The compiler repeats a name that it does not find.
        path.is_absolute().then(|| path.canonicalize().ok())?
    }

    /// One of the binary utilities for the compiler's target, such as `objcopy`.
    pub fn utility(&self, name: &str) -> Command {
        Command::new(self.ask_for_path(&format!("-print-prog-name={name}")).unwrap_or(name.into()))
    }

    fn ask_for_path(&self, question: &str) -> Option<PathBuf> {
        let answer = self.command().arg(question).output().ok()?;
        Some(String::from_utf8(answer.stdout).ok()?.trim_end().into())
    }
}

/// The program and its arguments. The `Debug` form of a command has its variables too, and so
/// whatever secrets they hold.
fn shown(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word: &OsStr| format!("{word:?}")).collect::<Vec<_>>().join(" ")
}

/// Runs a command of the toolchain, whose `purpose` completes "cannot", and returns its warnings.
pub fn run(command: &mut Command, purpose: &str) -> Result<String> {
    let failure = |cause| Problem::new(format!("cannot {purpose}: {cause}"));
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|error| failure(format!("`{name}` cannot be run: {error}")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    // MSVC reports on standard output.
    let messages = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let errors: Vec<_> = messages.lines().filter(|line| line.contains("error")).collect();
    let lines = if errors.is_empty() { messages.lines().collect() } else { errors };
    let lines = lines.into_iter().take(MAX_OUTPUT_LINES).map(str::to_owned);
    Err(failure(format!("`{name}` failed ({})", output.status))
        .details(lines.chain([format!("the command was: {}", shown(command))])))
}
