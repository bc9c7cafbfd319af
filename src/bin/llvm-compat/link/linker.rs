//! The program that links: lld itself, or a driver such as clang.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use llvm_compat::translate::Dialect;

use super::command_line::{CommandLine, Quoting, os_string};
use crate::failure::{Failure, Result};
use crate::tools;

/// How the options start that choose a driver's linker and libraries.
const CHOOSING: [&str; 7] =
    ["-fuse-ld=", "--ld-path=", "-B", "--target=", "--sysroot=", "-m32", "--gcc-"];
/// Those that have their value in the next argument.
const CHOOSING_WITH_VALUE: [&str; 4] = ["-B", "-target", "--sysroot", "-isysroot"];

pub struct Linker<'a> {
    program: &'a OsStr,
    pub is_driver: bool,
    pub quoting: Quoting,
}

impl<'a> Linker<'a> {
    pub fn new(program: &'a OsStr) -> Self {
        let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
        let is_linker =
            name.split(['-', '.']).any(|word| ["ld", "lld", "ld64", "link"].contains(&word));
        let is_microsofts = name.split(['-', '.']).any(|word| ["link", "cl"].contains(&word));
        let quoting = if is_microsofts { Quoting::Windows } else { Quoting::Gnu };
        Self { program, is_driver: !is_linker, quoting }
    }

    /// lld reads bitcode itself, whichever driver runs it. Any other linker has clang's plugin.
    pub fn dialect(&self, line: &CommandLine) -> Result<Dialect> {
        let answer = self.ask_driver(line, "-Wl,--version")?;
        let of_lld =
            answer.lines().filter(|line| line.contains("LLD ")).find_map(tools::dialect_in);
        of_lld.map_or_else(|| tools::dialect_of(self.program).map_err(Failure::Refusal), Ok)
    }

    /// Those that are searched after the `-L` of a driver, and before any that it passes on.
    pub fn library_folders(&self, line: &CommandLine) -> Vec<PathBuf> {
        let answer = self.ask_driver(line, "-print-search-dirs").unwrap_or_default();
        let own = answer.lines().find_map(|line| line.strip_prefix("libraries: ="));
        let mut folders: Vec<_> = own.into_iter().flat_map(env::split_paths).collect();
        if let Some(list) = env::var_os("LIBRARY_PATH").filter(|_| self.is_driver) {
            folders.extend(env::split_paths(&list));
        }
        // lld-link separates these with semicolons everywhere.
        folders.extend(env::var("LIB").iter().flat_map(|list| list.split(';')).map(PathBuf::from));
        folders
    }

    /// A linker itself is not asked, and says nothing.
    fn ask_driver(&self, line: &CommandLine, question: &str) -> Result<String> {
        if !self.is_driver {
            return Ok(String::new());
        }
        let mut command = Command::new(self.program);
        let mut own = line.arguments().filter(|it| !it.is_passed_on).map(|it| &it.text[..]);
        while let Some(text) = own.next() {
            if CHOOSING_WITH_VALUE.iter().any(|option| text == option.as_bytes()) {
                command.arg(os_string(text)).args(own.next().map(os_string));
            } else if CHOOSING.iter().any(|start| text.starts_with(start.as_bytes())) {
                command.arg(os_string(text));
            }
        }
        tools::printed_by(command.arg(question))
            .map_err(|error| Failure::NoCommand(self.program.to_string_lossy().into_owned(), error))
    }
}
