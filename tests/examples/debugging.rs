//! Pebble's debug info, as `llvm-dwarfdump` and gdb read it.

use std::fs;
use std::path::Path;

use llvm_compat::OptLevel;

use crate::programs::{link, program};
use crate::support::{output, stdout, tool};

/// The newest release checks the most.
pub fn verify(object: &Path) {
    let output = output(tool("llvm-22", "llvm-dwarfdump").arg("--verify").arg(object));
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("Verifying unit: 1 / 1"), "{report}");
}

/// Runs a program to the first line that holds `statement`, gives gdb each command there, and
/// checks that the answers appear in order.
fn check_session(name: &str, level: OptLevel, statement: &str, steps: &[(&str, &str)]) {
    let (source, folder) = (program(name), tempfile::tempdir().unwrap());
    let text = fs::read_to_string(&source).unwrap();
    let line = text.lines().position(|line| line.contains(statement)).unwrap() + 1;

    let mut gdb = tool("gdb", "gdb");
    // Reading the symbols of the system's libraries would take most of the time.
    gdb.args(["-batch", "-nx", "-iex", "set auto-solib-add off"]).env_remove("DEBUGINFOD_URLS");
    gdb.args(["-ex", &format!("tbreak {name}.peb:{line}"), "-ex", "run"]);
    for (command, _) in steps {
        gdb.args(["-ex", command]);
    }
    let transcript = stdout(gdb.arg(link(&source, level, folder.path())));
    let mut rest = transcript.as_str();
    for (command, answer) in steps {
        match rest.split_once(answer) {
            Some((_, later)) => rest = later,
            None => panic!("`{command}` did not give `{answer}`:\n{transcript}"),
        }
    }
}

#[test]
fn gdb_prints_numbers_structs_arrays_and_strings() {
    let corners = "corners = {{x = 0, y = -3}, {x = 2, y = 0}, {x = 0, y = 2}, {x = -1, y = 0}}";
    check_session(
        "shapes",
        OptLevel::O0,
        "i = i + 1;",
        &[
            ("print twice", "$1 = 6\n"),
            ("print from", "$2 = {x = 0, y = -3}\n"),
            ("print *shape", &format!("\"kite\", {corners}, closed = true}}\n")),
            ("backtrace", "#0  area (shape="),
            ("finish", "$4 = 7.5\n"),
            ("output wide.name", "\"wide kite\""),
        ],
    );
}

#[test]
fn gdb_follows_recursive_types_and_function_pointers() {
    check_session(
        "tree",
        OptLevel::O0,
        "print(drain(",
        &[
            ("print root->left->right->key", "$1 = 15\n"),
            ("print orders[1].before", "even_first>\n"),
            ("whatis orders[1].before", "bool (*)(int, int)\n"),
        ],
    );
}

#[test]
fn gdb_prints_a_variable_of_optimised_code() {
    check_session(
        "unwind",
        OptLevel::O2,
        "throw format(\"no square",
        &[("print limit", "$1 = 10000\n")],
    );
}
