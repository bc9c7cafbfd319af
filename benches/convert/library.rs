//! The conversion as a program that calls the library has it, with the system's allocator.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use llvm_compat::translate::{Dialect, convert};

const SWITCH: &str = "--through-library";

/// Runs this benchmark again, so that the conversion has a fresh heap and a cost of its own.
pub fn command(input: &Path, output: &Path) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.arg(SWITCH).arg(input).arg(output);
    command
}

/// Converts if these are the arguments of [`command`], and says whether they were.
pub fn serve(arguments: &[String]) -> bool {
    let [switch, input, output] = arguments else { return false };
    if switch != SWITCH {
        return false;
    }
    let converted = convert(&fs::read(input).unwrap(), Dialect::llvm(7).unwrap()).unwrap();
    fs::write(output, &converted).unwrap();
    true
}
