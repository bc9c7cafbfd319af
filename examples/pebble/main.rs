//! A compiler for Pebble, a small language that `examples/README.md` describes. It runs a program
//! in the JIT, or writes an object file with debug info.

mod compiler;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use compiler::compile;
use llvm_compat::{Jit, OptLevel, Target, TargetOptions};

const USAGE: &str = "usage: pebble [-O] run FILE | ir FILE | object FILE OUTPUT";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let (level, command) = match &arguments[..] {
        ["-O", command @ ..] => (OptLevel::O2, command),
        command => (OptLevel::O0, command),
    };
    execute(command, level).unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::FAILURE
    })
}

fn execute(command: &[&str], level: OptLevel) -> Result<ExitCode, Box<dyn Error>> {
    let options = TargetOptions::new().opt_level(level);
    let target = Target::with_options(&Target::host_triple(), &options)?;
    match *command {
        ["run", file] => {
            let jit = Jit::with_options(&options)?;
            jit.add(compile(Path::new(file), jit.target(), level)?)?;
            // SAFETY: like a C program, it is trusted not to use what it has freed.
            return Ok(ExitCode::from(unsafe { jit.run_main(&[file]) }? as u8));
        }
        ["ir", file] => print!("{}", compile(Path::new(file), &target, level)?),
        ["object", file, output] => {
            let object = compile(Path::new(file), &target, level)?.emit_object(&target)?;
            fs::write(output, object).map_err(|error| format!("{output}: {error}"))?;
        }
        _ => {
            eprintln!("{USAGE}");
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}
