//! Pebble programs print what their `.out` files say, however they are compiled and run.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use llvm_compat::{Jit, OptLevel, Target, TargetOptions};

use crate::compiler::compile;
use crate::machine;
use crate::support::{output, project_path, succeed};

const LEVELS: [OptLevel; 2] = [OptLevel::O0, OptLevel::O2];

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    stdout: String,
    stderr: String,
    status: Option<i32>,
}

pub fn program(name: &str) -> PathBuf {
    project_path("examples/pebble/programs").join(name).with_extension("peb")
}

fn run_in_jit(source: &Path, level: OptLevel) -> Outcome {
    thread_local!(static OUTCOME: RefCell<Outcome> = RefCell::default());

    unsafe extern "C" fn write(descriptor: i32, bytes: *const u8, len: usize) -> usize {
        // SAFETY: the caller passes that many bytes, as to the C library's `write`.
        let text = String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(bytes, len) });
        OUTCOME.with_borrow_mut(|outcome| match descriptor {
            1 => outcome.stdout += &text,
            _ => outcome.stderr += &text,
        });
        len
    }

    let jit = Jit::with_options(&TargetOptions::native().opt_level(level)).unwrap();
    jit.define_function("write", write as unsafe extern "C" fn(_, _, _) -> _).unwrap();
    jit.add(compile(source, jit.target(), level).unwrap()).unwrap();
    // SAFETY: none of the programs uses what it has freed.
    let status = unsafe { jit.run_main(&["program"]) }.unwrap();
    Outcome { status: Some(status), ..OUTCOME.take() }
}

/// Gives the program, beside which `program.o` stays.
pub fn link(source: &Path, level: OptLevel, folder: &Path) -> PathBuf {
    let options = TargetOptions::new().opt_level(level);
    let target = Target::with_options(&Target::host_triple(), &options).unwrap();
    let (object, program) = (folder.join("program.o"), folder.join("program"));
    let bytes = compile(source, &target, level).unwrap().emit_object(&target).unwrap();
    fs::write(&object, bytes).unwrap();
    succeed(machine::linker().arg(object).arg("-o").arg(&program));
    program
}

fn run_linked(program: &Path) -> Outcome {
    let output = output(&mut machine::command(program));
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { stdout, stderr, status: output.status.code() }
}

fn check(source: &Path, expected: &Outcome) {
    let folder = tempfile::tempdir().unwrap();
    for level in LEVELS {
        assert_eq!(run_in_jit(source, level), *expected, "{source:?} in the JIT at {level:?}");
        let program = link(source, level, folder.path());
        assert_eq!(run_linked(&program), *expected, "{source:?} linked at {level:?}");
        crate::debugging::verify(&program.with_extension("o"));
    }
}

#[test]
fn each_program_prints_its_stated_output() {
    let files = fs::read_dir(project_path("examples/pebble/programs")).unwrap();
    let mut sources: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "peb"));
    assert!(sources.len() >= 3);
    for source in sources {
        let stdout = fs::read_to_string(source.with_extension("out")).unwrap();
        check(&source, &Outcome { stdout, stderr: String::new(), status: Some(0) });
    }
}

#[test]
fn an_uncaught_exception_runs_cleanups_and_fails_the_program() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("größe \"1\".peb");
    let lines = [
        "\u{feff}fn write(größe: *int) { defer print(\"%s über\"); *größe = 1; }",
        "fn main() { write(null); print(\"not reached\"); }",
    ];
    fs::write(&source, lines.join("\r\n")).unwrap();
    let (stdout, stderr) = ("%s über\n".into(), "uncaught: null pointer\n".into());
    check(&source, &Outcome { stdout, stderr, status: Some(1) });
}
