//! How the program ends when it cannot do what was asked.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::arguments::PROGRAM;

pub type Result<T> = std::result::Result<T, Failure>;

pub const REFUSAL_STATUS: u8 = 1;
/// What clap exits with, too.
const USAGE_STATUS: u8 = 2;
/// What a shell reports for a command that it cannot start.
const NOT_EXECUTABLE_STATUS: u8 = 126;
const NOT_FOUND_STATUS: u8 = 127;
/// What a shell reports for a program that a closed pipe ended.
const CLOSED_PIPE_STATUS: u8 = 141;

#[derive(Debug)]
pub enum Failure {
    Refusal(String),
    Usage(String),
    /// A command that was to run in this program's place cannot be started.
    NoCommand(String, io::Error),
    /// Whoever read the output has stopped, as `head` does, and needs no message.
    ClosedPipe,
    /// A refusal whose causes have been told, one for each file.
    Told,
}

impl Failure {
    /// A refusal whose cause lies in a file.
    pub fn about(name: &str, cause: impl Display) -> Self {
        let (cause, heading) = (cause.to_string(), format!("{name}:"));
        // Errors in text name their place themselves, as in `app.ll:3:7: ...`.
        Self::Refusal(if cause.starts_with(&heading) {
            cause
        } else {
            format!("{heading} {cause}")
        })
    }

    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::Refusal(message) => (REFUSAL_STATUS, message),
            Self::Usage(message) => (USAGE_STATUS, message),
            Self::NoCommand(name, error) => {
                let is_absent = error.kind() == io::ErrorKind::NotFound;
                let status = if is_absent { NOT_FOUND_STATUS } else { NOT_EXECUTABLE_STATUS };
                (status, format!("cannot run `{name}`: {}", describe(&error)))
            }
            Self::Told => return REFUSAL_STATUS.into(),
            Self::ClosedPipe => return CLOSED_PIPE_STATUS.into(),
        };
        tell(format_args!("error: {message}"));
        status.into()
    }
}

/// Writes to standard error. Unlike `eprintln!`, it does not panic if that is closed or full.
pub fn tell(message: impl Display) {
    let mut line = format!("{PROGRAM}: ");
    for character in message.to_string().chars() {
        // Messages quote the input, which must not be able to steer the terminal.
        if character.is_control() && !matches!(character, '\n' | '\t') {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    let _ = writeln!(io::stderr(), "{line}");
}

/// The system's description of an error, without Rust's "(os error 2)".
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}
