//! The conversion as a program that calls the library has it.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use llvm_compat::translate::{Dialect, Options, convert};

use crate::support::stdout;

const SWITCH: &str = "--through-library";

/// Runs this benchmark again, so that the conversion has a fresh heap and a cost of its own.
pub fn command(input: &Path, output: &Path, dialect: &str, threads: usize) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.arg(SWITCH).arg(input).arg(output).arg(dialect).arg(threads.to_string());
    command
}

/// The seconds that elapse during the call of `convert` in a [`command`].
pub fn elapsed(command: &mut Command) -> f64 {
    stdout(command).trim().parse().unwrap()
}

/// Converts if these are the arguments of [`command`], and says whether they were.
pub fn serve(arguments: &[String]) -> bool {
    let [switch, input, output, dialect, threads] = arguments else { return false };
    if switch != SWITCH {
        return false;
    }
    let options =
        Options::new(dialect.parse::<Dialect>().unwrap()).threads(threads.parse().unwrap());
    let input = fs::read(input).unwrap();
    let start = Instant::now();
    let converted = convert(&input, options).unwrap();
    println!("{}", start.elapsed().as_secs_f64());
    fs::write(output, &converted).unwrap();
    true
}
