//! From a source file to a module. Types are checked as the IR is built, in one pass.

mod calls;
mod error;
mod expressions;
mod lexer;
mod operators;
mod parser;
mod program;
mod runtime;
mod statements;
mod syntax;
mod types;
mod unwinding;

use std::path::Path;

use llvm_compat::debug::{Language, UnitOptions};
use llvm_compat::{Module, OptLevel, Target};

use error::Result;

/// Compiles a program to a module with debug info and a C `main`. An error is a message for the
/// programmer, which starts with the place.
pub fn compile(path: &Path, target: &Target, level: OptLevel) -> Result<Module, String> {
    compile_file(path, target, level).map_err(|error| error.describe(path))
}

fn compile_file(path: &Path, target: &Target, level: OptLevel) -> Result<Module> {
    let syntax = parser::parse(lexer::split(&std::fs::read_to_string(path)?)?)?;
    let mut module = Module::new(&path.to_string_lossy());
    module.set_target(target)?;
    let options = UnitOptions::new(Language::C).producer("pebble").optimized(level != OptLevel::O0);
    let unit = module.add_debug_unit(std::path::absolute(path)?, options)?;
    program::generate(&module, unit, &syntax)?;
    module.optimize(target, level)?;
    Ok(module)
}
