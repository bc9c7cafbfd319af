//! `--to TOOL`, `--out-dir`, `--json`, and what else `convert` has for a build.

use std::process::Command;

use serde_json::json;

use crate::mentions::assert_mentions;
use crate::scratch::{Scratch, assert_fails};
use crate::support::{output, stdout, succeed, tool_prefix};

fn program(set: &str, name: &str) -> String {
    tool_prefix(set).join("bin").join(name).display().to_string()
}

fn dialect_for(scratch: &Scratch, tool: &str) -> (String, String) {
    let ran =
        succeed(&mut scratch.shell(&format!(r#""$0" convert in.bc -o out --json --to {tool}"#)));
    let report: serde_json::Value = serde_json::from_slice(&ran.stdout).unwrap();
    (report["dialect"].as_str().unwrap().into(), String::from_utf8(ran.stderr).unwrap())
}

#[test]
fn a_tool_is_asked_for_its_release() {
    let scratch = Scratch::with_answer();
    let rustc = stdout(Command::new("rustc").arg("-vV"));
    let of_rustc = rustc.split("LLVM version: ").nth(1).unwrap().split('.').next().unwrap();
    let generic_lld = std::fs::canonicalize(program("lto-14", "ld.lld")).unwrap();
    let tools = [
        (program("lto-14", "ld.lld"), "14"),
        (program("lto-14", "ld64.lld"), "14"),
        (program("lto-14", "lld-link"), "14"),
        (generic_lld.display().to_string(), "14"),
        (program("lto-13", "clang"), "13"),
        (program("llvm-7", "llc"), "7"),
        (program("llvm-3.8", "llc"), "3.8"),
        ("rustc".into(), of_rustc),
    ];
    for (tool, dialect) in tools {
        assert_eq!(dialect_for(&scratch, &tool), (dialect.into(), String::new()), "{tool}");
    }
    for (tool, why) in [
        ("ld.gold", "name that clang"),
        ("ld.bfd", "name that clang"),
        ("/bin/true", "no version of LLVM"),
        ("./absent", "cannot run"),
        ("touch", "there is no dialect"),
    ] {
        assert_fails(
            &mut scratch.shell(&format!(r#""$0" convert in.bc -o out --to {tool}"#)),
            2,
            &[why],
        );
    }
}

#[test]
fn apples_numbers_are_mapped_and_called_untested() {
    let scratch = Scratch::with_answer();
    scratch.write("apple", "#!/bin/sh\necho 'Apple clang version 14.0.3 (clang-1403.0.22.14.1)'");
    succeed(&mut scratch.shell("chmod +x apple"));
    for (name, release) in [("./apple", "15"), ("xcode-15.4", "16"), ("xcode-13", "12")] {
        let (dialect, said) = dialect_for(&scratch, name);
        assert_eq!(dialect, release, "{name}");
        assert_mentions(&said, &["untested"]);
    }
}

#[test]
fn a_parent_may_ignore_sigchld() {
    let scratch = Scratch::with_answer();
    let llc = program("llvm-7", "llc");
    succeed(
        &mut scratch.shell(&format!(r#"trap '' CHLD; exec "$0" convert in.bc -o out --to {llc}"#)),
    );
    assert_mentions(&scratch.as_read_by("llvm-7", "out"), &["@main"]);
}

#[test]
fn several_files_succeed_or_fail_each_by_itself() {
    let scratch = Scratch::with_answer();
    scratch.assemble("llvm-22", "declare noundef i32 @f()", "hint.o");
    scratch.assemble("llvm-22", "@a = external global bfloat", "bad.bc");
    scratch.run("llvm-22", "llvm-ar rc lib.a hint.o");
    let ran = output(
        &mut scratch.command("convert in.bc bad.bc hint.o gone lib.a --to 7 --out-dir a/b --json"),
    );
    assert_eq!(ran.status.code(), Some(1));
    assert_mentions(&String::from_utf8_lossy(&ran.stderr), &["error: bad.bc: ", "error: gone: "]);
    assert_mentions(&scratch.as_read_by("llvm-7", "a/b/in.bc"), &["@main"]);
    assert!(!scratch.path("a/b/bad.bc").exists());

    let report: serde_json::Value = serde_json::from_slice(&ran.stdout).unwrap();
    let (files, losses) =
        (&report["files"], json!([{"class": "hint", "kind": "attribute `noundef`", "count": 1}]));
    assert!(files[1]["output"].is_null() && files[1]["error"].as_str().unwrap().contains("bfloat"));
    assert_eq!(
        files[2],
        json!({"input": "hint.o", "output": "a/b/hint.o", "error": null, "warnings": [], "losses": losses, "members": []})
    );
    let member = &files[4]["members"][0];
    assert_eq!(
        (&member["name"], &member["action"], &member["losses"]),
        (&json!("hint.o"), &json!("converted"), &losses)
    );

    scratch.convert("in.bc hint.o --to 3.8 --out-dir text");
    assert_mentions(&scratch.as_read_by("llvm-3.8", "text/hint.ll"), &["@f"]);
    let misuses = [
        ("in.bc hint.o", "--out-dir"),
        ("in.bc a/b/in.bc --out-dir c", "two of the files"),
        ("- --out-dir c", "no name"),
        ("in.bc --json", "-o FILE"),
    ];
    for (arguments, why) in misuses {
        assert_fails(&mut scratch.command(&format!("convert {arguments} --to 7")), 2, &[why]);
    }
}

#[test]
fn an_extension_that_promises_assembly_gets_a_warning() {
    let scratch = Scratch::with_answer();
    for name in ["x.ptx", "x.s"] {
        assert_mentions(
            &scratch.convert(&format!("in.bc --to 7 -o {name}")),
            &["warning", name, "holds LLVM bitcode"],
        );
        assert!(scratch.read(name).starts_with(b"BC"));
    }
}

#[test]
fn long_work_shows_progress_on_a_terminal_only() {
    let scratch = Scratch::with_answer();
    let slowly =
        format!("(sleep 0.8; cat in.bc) | {} convert - --to 7 -o out", crate::scratch::PROGRAM);
    let on_terminal = |line: &str| {
        stdout(scratch.shell(r#"script -qec "$1" /dev/null"#).arg(line).env("TERM", "xterm"))
    };
    assert_mentions(&on_terminal(&slowly), &["converting"]);
    assert!(!on_terminal(&format!("{slowly} 2>&1 | cat")).contains("converting"));
}

#[test]
fn text_is_not_overwritten_by_bitcode_of_its_own_name() {
    let scratch = Scratch::new();
    scratch.write("circuit.qir", "declare void @f()");
    scratch.convert("circuit.qir --to 14 --out-dir .");
    assert_eq!(scratch.read("circuit.qir"), b"declare void @f()");
    assert_mentions(&scratch.as_read_by("llvm-14", "circuit.bc"), &["@f"]);
}
