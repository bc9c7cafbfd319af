//! The dialect that a tool reads, which it tells with its version.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use llvm_compat::translate::Dialect;

use crate::failure::{describe, tell};

/// A name without a folder is run only if it has one of these words, so that no slip starts a program.
const TOOL_WORDS: &str = "clang clang++ flang lld ld ld64 gold bfd llc lli opt llvm rustc gcc cc";
/// What comes before the version, the most telling first: rustc has a version of its own as well.
const BEFORE_VERSION: [&str; 5] =
    ["LLVM version: ", "LLVM version ", "LLD ", "clang version ", "flang version "];

/// A dialect's name, or a tool to ask.
pub fn dialect_named(name: &OsStr) -> Result<Dialect, String> {
    let text = name.to_string_lossy();
    let is_tool_word = |word| TOOL_WORDS.split(' ').any(|known| known == word);
    // `llvm-7` looks like a tool's name, but is a likelier slip for `7`.
    if let Some(number) = text.to_ascii_lowercase().strip_prefix("llvm")
        && let Ok(meant) = number.trim_start_matches(['-', ' ']).parse::<Dialect>()
    {
        return Err(format!("there is no dialect `{text}`; write `{meant}`"));
    }
    match text.parse::<Dialect>() {
        Ok(dialect) if text.starts_with("xcode") || text.starts_with("apple") => {
            Ok(untested(dialect))
        }
        Ok(dialect) => Ok(dialect),
        Err(_)
            if text.contains(std::path::is_separator)
                || text.split(['-', '.']).any(is_tool_word) =>
        {
            dialect_of(name)
        }
        Err(error) => Err(error.message().to_owned()),
    }
}

pub fn dialect_of(tool: &OsStr) -> Result<Dialect, String> {
    let name = Path::new(tool).display();
    let ask = |arguments: &[&str]| {
        let answer = printed_by(Command::new(tool).args(arguments));
        answer.map_err(|error| format!("cannot run `{name}`: {}", describe(&error)))
    };
    let mut answer = ask(&["--version"])?;
    if answer.starts_with("rustc ") {
        answer = ask(&["--version", "--verbose"])?;
    } else if answer.contains("lld is a generic driver") {
        answer = ask(&["-flavor", "gnu", "--version"])?;
    }
    if let Some(dialect) = dialect_in(&answer) {
        return Ok(dialect);
    }
    Err(if answer.starts_with("GNU ld") || answer.starts_with("GNU gold") {
        format!(
            "`{name}` reads bitcode through a plugin that clang passes to it; name that clang \
             instead, as in `--to clang-14`"
        )
    } else {
        format!(
            "`{name} --version` shows no version of LLVM; give the release, as in `--to 14`, or a \
             tool such as lld, clang, llc or rustc"
        )
    })
}

/// Standard output and then standard error, whatever the status.
pub fn printed_by(command: &mut Command) -> std::io::Result<String> {
    let output = command.stdin(Stdio::null()).output()?;
    Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

/// The dialect of the version that a tool has printed.
pub fn dialect_in(answer: &str) -> Option<Dialect> {
    let number_after = |start: &str| {
        let rest = answer
            .split(start)
            .skip(1)
            .find(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
        rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()
    };
    // Apple's own version numbers are not those of LLVM.
    if answer.starts_with("Apple") {
        let build = number_after("(clang-").or_else(|| number_after(" clang-"))?;
        return format!("apple-clang-{build}").parse().ok().map(untested);
    }
    let version = BEFORE_VERSION.into_iter().find_map(number_after)?;
    let major: u32 = version.split('.').next()?.parse().ok()?;
    // A later release reads the newest dialect.
    let newest = Dialect::all().max_by_key(|dialect| dialect.llvm_major())?;
    if major > newest.llvm_major() { Some(newest) } else { version.parse().ok() }
}

fn untested(dialect: Dialect) -> Dialect {
    tell(format_args!("taking Apple's toolchain for LLVM {dialect}, which is untested"));
    dialect
}
