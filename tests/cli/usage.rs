//! Help, completions, wrong usage, and `info`.

use serde_json::json;

use crate::mentions::assert_mentions;
use crate::scratch::{ANSWER, Scratch, assert_fails};
use crate::support::{stdout, succeed};

#[test]
fn each_command_has_help_with_examples() {
    let scratch = Scratch::new();
    assert_mentions(&stdout(&mut scratch.command("--help")), &["Examples:", "convert", "status"]);
    for command in ["info", "run", "convert", "link", "shim", "completions"] {
        let help = stdout(scratch.command(command).arg("--help"));
        assert_mentions(&help, &[&format!("Examples:\n  llvm-compat {command}")]);
    }
    assert_mentions(&stdout(&mut scratch.command("--version")), &[env!("CARGO_PKG_VERSION")]);
}

#[test]
fn bash_completes_the_dialects() {
    let script = r#"
        source <("$0" completions bash)
        COMP_WORDS=(llvm-compat convert --to nvvm) COMP_CWORD=3
        read -r _ _ completer _ < <(complete -p llvm-compat | sed 's/ -o [a-z]*//g')
        "$completer" llvm-compat nvvm --to
        echo "${COMPREPLY[*]}""#;
    let scratch = Scratch::new();
    assert_eq!(stdout(&mut scratch.shell(script)), "nvvm-legacy nvvm-1 nvvm-2\n");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert_mentions(&stdout(scratch.command("completions").arg(shell)), &["deny-loss"]);
    }
}

#[test]
fn wrong_usage_has_status_2() {
    let scratch = Scratch::with_answer();
    let mistakes: [(_, &[_]); 15] = [
        ("", &["Usage:"]),
        ("convrt in.bc", &["'convert'"]),
        ("convert in.bc", &["--to <DIALECT>"]),
        ("convert in.bc --to 2.9", &["`2.9`", "nvvm-2"]),
        ("convert in.bc --to 24.1.0", &["use `23`"]),
        ("convert in.bc --to 7 --emit asm", &["bc, ll"]),
        ("convert in.bc --to 7 --pointers raw", &["typed, opaque"]),
        ("convert - --to 7 --signatures -", &["standard input cannot hold both"]),
        ("convert in.bc --to llvm-7", &["write `7`"]),
        ("convert in.bc --to LLVM14.0.6", &["write `14`"]),
        ("convert in.bc out.bc --to 7", &["`--out-dir DIR`", "`-o`"]),
        ("run", &["<FILE>"]),
        ("run in.bc notes.txt", &["put `--` before the program's arguments"]),
        ("shim 18 cargo build", &["put `--` before the command"]),
        ("link clang-14 main.o", &["put `--` before the command"]),
    ];
    for (arguments, parts) in mistakes {
        assert_fails(&mut scratch.command(arguments), 2, parts);
    }
}

#[test]
fn info_names_a_files_producer_and_pointers() {
    let scratch = Scratch::new();
    let (triple, layout) = ("nvptx64-nvidia-cuda", "e-i64:64-n16:32:64");
    let text = format!("target triple = \"{triple}\"\ntarget datalayout = \"{layout}\"\n{ANSWER}");
    for (release, pointers) in [(7, "typed"), (14, "typed"), (22, "opaque")] {
        scratch.assemble(&format!("llvm-{release}"), &text, "in.bc");
        let facts = scratch.json_from("info in.bc --json");
        assert!(facts["producer"].as_str().unwrap().starts_with(&format!("LLVM{release}.")));
        assert_eq!((&facts["format"], &facts["llvm_major"]), (&json!("bitcode"), &json!(release)));
        assert_eq!((&facts["pointers"], &facts["triple"]), (&json!(pointers), &json!(triple)));
        assert_mentions(facts["data_layout"].as_str().unwrap(), &["i64:64"]);
    }
    let lines = stdout(scratch.command("info -").stdin(scratch.open("in.bc")));
    assert_mentions(&lines, &["LLVM major:  22\n", "pointers:    opaque\n"]);
}

#[test]
fn info_shows_a_files_strings_as_data() {
    let scratch = Scratch::new();
    scratch.assemble("llvm-14", r#"target triple = "a\22b\1B[2J\0A""#, "in.bc");
    assert_eq!(scratch.json_from("info in.bc --json")["triple"], "a\"b\x1b[2J\n");
    assert!(!succeed(&mut scratch.command("info in.bc")).stdout.contains(&b'\x1b'));
}

#[cfg(not(feature = "llvm"))]
#[test]
fn without_llvm_it_says_what_needs_one() {
    let scratch = Scratch::with_answer();
    scratch.write("in.ll", ANSWER);
    scratch.assemble("llvm-3.8", ANSWER, "old.bc");
    let facts = scratch.json_from("info --json");
    assert_eq!((&facts["llvm"], &facts["dialects"][0]), (&json!(null), &json!("3.2")));
    for arguments in ["run in.bc", "run in.ll", "convert old.bc --to 7"] {
        assert_fails(&mut scratch.command(arguments), 1, &["built without LLVM"]);
    }
}
