//! The C++ compiler, as the `cc` crate chooses and configures it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::install::Install;
use super::platform::{Family, Platform};
use super::problem::{Problem, Result};
use super::{Environment, advice};

/// Builder calls spend their time in LLVM's inline functions, so these are optimised in every
/// profile, as LLVM itself is.
const OPT_LEVEL: u32 = 2;
/// How much of a failing compiler's output to show.
const MAX_OUTPUT_LINES: usize = 30;

pub struct Compiler {
    tool: cc::Tool,
    /// The answer to `--version`.
    banner: String,
}

/// A `cc::Build` that prints nothing.
pub fn quiet_build() -> cc::Build {
    let mut build = cc::Build::new();
    build.cpp(true).cargo_metadata(false).cargo_warnings(false).cargo_output(false);
    build.emit_rerun_if_env_changed(false);
    build
}

impl Compiler {
    /// The compiler, set up for code that includes the headers of `install`.
    pub fn find(install: &Install, platform: &Platform, env: &Environment) -> Result<Self> {
        for name in ["CXX", "CXXFLAGS"] {
            let target = platform.triple.replace(['-', '.'], "_");
            env.note(name);
            env.note(&format!("{name}_{target}"));
        }
        let missing = |cause: String| {
            Problem::new(
                "wanted a C++17 compiler for its adaptor to LLVM, but found none that works",
            )
            .details([cause])
            .fix(advice::install_compiler(env))
            .fix("set CXX to the compiler to use")
        };
        let mut build = quiet_build();
        build.opt_level(OPT_LEVEL).debug(false).force_frame_pointer(false);
        for flag in install.abi_flags(platform) {
            build.flag(flag);
        }
        for dir in install.include_dirs() {
            // As system headers they cause no warnings, but /usr/include must keep its place.
            let plain = platform.family == Family::Msvc || dir == Path::new("/usr/include");
            build.flag(if plain { "-I" } else { "-isystem" }).flag(dir);
        }
        let tool = build.try_get_compiler().map_err(|error| missing(error.to_string()))?;
        let name = tool.path().display();
        let answer = tool.to_command().arg("--version").stdin(Stdio::null()).output();
        let answer = answer.map_err(|error| missing(format!("`{name}` cannot be run: {error}")))?;
        if !answer.status.success() && !tool.is_like_msvc() {
            let errors = String::from_utf8_lossy(&answer.stderr);
            let first_line = errors.lines().next().unwrap_or("no message");
            return Err(missing(format!("`{name}` failed ({}): {first_line}", answer.status)));
        }
        Ok(Self { banner: String::from_utf8_lossy(&answer.stdout).into_owned(), tool })
    }

    /// All about the compiler that decides what it produces.
    pub fn fingerprint(&self) -> String {
        format!("{} {:?} {}", self.tool.path().display(), self.tool.args(), self.banner)
    }

    pub fn command(&self) -> Command {
        self.tool.to_command()
    }

    /// The command that compiles one file.
    pub fn compile_command(&self, source: &Path, object: &Path) -> Command {
        let mut command = self.command();
        if self.tool.is_like_msvc() {
            command.arg("/c").arg(format!("/Fo{}", object.display()));
        } else {
            command.args(["-fvisibility-inlines-hidden", "-c", "-o"]).arg(object);
        }
        command.arg(source);
        command
    }

    /// Where the linker finds a library by itself, given its file name.
    pub fn find_library(&self, file_name: &str) -> Option<PathBuf> {
        let answer = self.command().arg(format!("-print-file-name={file_name}")).output().ok()?;
        let path = PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim_end());
        // The compiler repeats a name that it does not find.
        path.is_absolute().then(|| path.canonicalize().ok())?
    }
}

/// Runs a compiler command, whose `purpose` completes "cannot", and returns its warnings.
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
    let shown = if errors.is_empty() { messages.lines().collect() } else { errors };
    let shown = shown.into_iter().take(MAX_OUTPUT_LINES).map(str::to_owned);
    Err(failure(format!("`{name}` failed ({})", output.status))
        .details(shown.chain([format!("the command was: {command:?}")])))
}
