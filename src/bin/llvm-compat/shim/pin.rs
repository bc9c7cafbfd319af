//! Reading the guest from the Cargo project in the current folder.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::installs::problem::{Problem, Result};
use crate::installs::shim::guest::Guest;

/// The options of a Cargo command that decide which llvm-sys it builds.
const SWITCHES: [&str; 6] =
    ["--all-features", "--no-default-features", "--workspace", "--locked", "--offline", "--frozen"];
const WITH_VALUE: [&str; 5] = ["--features", "-F", "--package", "-p", "--manifest-path"];
/// llvm-compat's own llvm-sys, which links nothing.
const OUR_BASE: u32 = 13;
const NAME_IT: &str = "name the release, as in `llvm-compat shim 18`";

/// The release that the project's llvm-sys is for, with the features that `command` turns on.
pub fn of_project(command: &[OsString]) -> Result<Guest> {
    let tree = dependency_tree(command)?;
    // A line is `NAME vVERSION (PLACE)|FEATURE,FEATURE`.
    let packages = |name: &'static str| {
        let lines =
            tree.lines().filter_map(move |line| line.strip_prefix(name)?.strip_prefix(" v"));
        lines.filter_map(|rest| Some((rest.split('.').next()?, rest.rsplit_once('|')?.1)))
    };
    let mut pins: BTreeSet<u32> = packages("llvm-sys")
        .filter_map(|(major, _)| Some(major.parse::<u32>().ok()? / 10))
        .collect();
    if packages("llvm-compat").next().is_some() {
        pins.remove(&OUR_BASE);
    }
    let wanted = "wanted the LLVM that this Cargo project pins";
    let mut guest = match Vec::from_iter(pins)[..] {
        [major] => Guest::new(major)?,
        [] => {
            return Err(Problem::new(format!("{wanted}, but it does not depend on llvm-sys"))
                .fix(NAME_IT)
                .fix("give Cargo the feature that brings it in, after `--`"));
        }
        ref several => {
            return Err(Problem::new(format!("{wanted}, but it has several"))
                .details(several.iter().map(|major| format!("an llvm-sys for LLVM {major}")))
                .fix(NAME_IT));
        }
    };
    let asks_for_typed =
        packages("inkwell").any(|(_, features)| features.contains("typed-pointers"));
    guest.is_typed |= asks_for_typed && Guest::may_be_typed(guest.major);
    Ok(guest)
}

fn dependency_tree(command: &[OsString]) -> Result<String> {
    let mut tree = Command::new("cargo");
    tree.args(["tree", "--quiet", "--color=never", "--prefix=none", "--format={p}|{f}"]);
    tree.args(selection(command)).stdin(Stdio::null());
    let cause = match tree.output() {
        Ok(output) if output.status.success() => {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        Ok(output) => String::from_utf8_lossy(&output.stderr).into_owned(),
        Err(error) => format!("`cargo` cannot be run: {error}"),
    };
    Err(Problem::new("wanted the LLVM that the Cargo project here pins, but Cargo cannot list it")
        .details(cause.lines().map(str::to_owned))
        .fix(NAME_IT))
}

/// The options that select packages and features, if the command is Cargo.
fn selection(command: &[OsString]) -> Vec<&OsString> {
    let mut selected = Vec::new();
    let mut words = command.iter().take_while(|word| *word != "--");
    if words.next().is_none_or(|program| Path::new(program).file_stem() != Some("cargo".as_ref())) {
        return selected;
    }
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let has_value = |option: &&str| {
            let rest = text.strip_prefix(option);
            rest.is_some_and(|rest| rest.starts_with('=') || !option.starts_with("--"))
        };
        if WITH_VALUE.contains(&&*text) {
            selected.push(word);
            selected.extend(words.next());
        } else if SWITCHES.contains(&&*text) || WITH_VALUE.iter().any(has_value) {
            selected.push(word);
        }
    }
    selected
}
