//! `llvm-compat shim`.

mod pin;
mod prefix;
mod report;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::arguments::Shim;
use crate::failure::{Failure, Result, tell};
use crate::installs::directives::Directives;
use crate::installs::install::Install;
use crate::installs::platform::Platform;
use crate::installs::problem::Problem;
use crate::installs::settings::{self, Settings};
use crate::installs::shim::check_platform;
use crate::installs::shim::guest::{Guest, Pair};
use crate::installs::{Environment, search};
use crate::output;

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Refusal(problem.to_string())
    }
}

pub fn shim(arguments: &Shim) -> Result<()> {
    let env = Environment::of_process();
    let platform = Platform::native(env!("LLVM_COMPAT_TARGET"), &env);
    check_platform(&platform)?;
    let guest = match &arguments.guest {
        Some(text) => Guest::parse(text)?,
        None => pin::of_project(&arguments.command)?,
    };
    let major = guest.major;
    let settings = Settings { guest: Some(guest), ..Settings::read(&env)? };
    let mut directives = Directives::default();
    let install = search::choose(&settings, &platform, &env, &mut directives)?;
    for warning in directives.warnings() {
        tell(format_args!("warning: {warning}"));
    }
    let pair = Pair { guest: major, host: install.version.major };
    if arguments.report {
        return output::print(report::render(pair, &install, arguments.json).as_bytes());
    }
    let prefix = prefix::provide(pair, &install, &settings, &platform, &env)?;
    match arguments.command.split_first() {
        Some((program, rest)) => Err(run(program, rest, pair, &prefix, &install)),
        None => output::print(&[prefix.as_os_str().as_encoded_bytes(), b"\n"].concat()),
    }
}

/// Returns only if the command cannot be started.
fn run(
    program: &OsString,
    arguments: &[OsString],
    pair: Pair,
    prefix: &Path,
    install: &Install,
) -> Failure {
    let mut command = Command::new(program);
    command.args(arguments);
    // The last digit is LLVM's minor version. The PATH stays as it is: a stand-in llvm-config there
    // would hide libclang from clang-sys.
    for minor in 0..=1 {
        command.env(format!("LLVM_SYS_{}{minor}_PREFIX", pair.guest), prefix);
    }
    // Crates that link LLVM by themselves, such as bpf-linker, read this one.
    command.env("LLVM_PREFIX", prefix);
    // A crate that also uses llvm-compat's API must get the same host.
    command.env(settings::PREFIX, &install.prefix);
    crate::process::become_command(&mut command)
}
