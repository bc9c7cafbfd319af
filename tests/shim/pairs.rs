//! Guests on hosts, and running `llvm-compat shim` for them.

use std::env;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::project::{full_run, host};
use crate::support::stdout;

pub const RELEASES: RangeInclusive<u32> = 14..=23;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pair {
    pub guest: u32,
    pub host: u32,
}

pub const fn pair(guest: u32, host: u32) -> Pair {
    Pair { guest, host }
}

impl Display for Pair {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} on {}", self.guest, self.host)
    }
}

/// Every allowed pair of two releases.
pub fn every_pair() -> Vec<Pair> {
    let hosts = |guest| if guest == 14 { 15..=16 } else { 15..=*RELEASES.end() };
    let pairs = RELEASES.flat_map(|guest| hosts(guest).map(move |host| pair(guest, host)));
    pairs.filter(|pair| pair.guest != pair.host).collect()
}

/// These pairs, or under `--full` all. `LLVM_COMPAT_TEST_GUESTS` and `LLVM_COMPAT_TEST_HOSTS`, such
/// as `15 18`, narrow the latter.
pub fn pairs(quick: &[Pair]) -> Vec<Pair> {
    let is_named = |variable, release: u32| {
        env::var(variable)
            .map_or(true, |list| list.split(' ').any(|word| word.parse() == Ok(release)))
    };
    let is_wanted = |pair: &Pair| {
        is_named("LLVM_COMPAT_TEST_GUESTS", pair.guest)
            && is_named("LLVM_COMPAT_TEST_HOSTS", pair.host)
    };
    if full_run() { every_pair().into_iter().filter(is_wanted).collect() } else { quick.to_vec() }
}

pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shim").join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// `llvm-compat shim`, with no LLVM named and a cache of the tests' own.
pub fn shim() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_llvm-compat"));
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("LLVM_") {
            command.env_remove(name);
        }
    }
    let objects =
        env::var_os("LLVM_COMPAT_ADAPTOR_CACHE").map_or(scratch("objects"), PathBuf::from);
    command.env("LLVM_COMPAT_ADAPTOR_CACHE", objects).env("XDG_CACHE_HOME", scratch("cache"));
    command.env_remove("LD_LIBRARY_PATH").env("CARGO_TERM_COLOR", "never").arg("shim");
    command
}

impl Pair {
    pub fn shim(self) -> Command {
        let mut command = shim();
        command.env("LLVM_COMPAT_PREFIX", host(self.host)).arg(self.guest.to_string());
        command
    }

    pub fn prefix(self) -> PathBuf {
        stdout(&mut self.shim()).trim_end().into()
    }

    pub fn report(self) -> Value {
        serde_json::from_str(&stdout(self.shim().args(["--report", "--json"]))).unwrap()
    }

    /// Cargo through the shim, in `project`, with a build folder of this name.
    pub fn cargo(self, project: &Path, build_folder: &str) -> Command {
        let mut command = self.shim();
        command.args(["--", env!("CARGO")]).current_dir(project);
        command
            .env("CARGO_TARGET_DIR", scratch(build_folder))
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        command
    }
}
