//! Input that goes through the host: text, and bitcode older than LLVM 5.

use llvm_compat::Pointers;

use crate::mentions::assert_mentions;
use crate::scratch::{ANSWER, ANSWER_STATUS, Scratch, assert_fails, refusals_of_damaged};
use crate::support::stdout;

#[test]
fn info_describes_the_host() {
    let scratch = Scratch::new();
    let facts = scratch.json_from("info --json");
    let prefix = facts["prefix"].as_str().unwrap();
    let version =
        stdout(std::process::Command::new(format!("{prefix}/bin/llvm-config")).arg("--version"));
    assert_eq!(facts["llvm"], version.trim());
    assert_eq!(facts["default_pointers"], Pointers::default().to_string());
    assert_eq!(facts["available_pointers"].as_array().unwrap().len(), Pointers::available().len());
    assert_mentions(&stdout(&mut scratch.command("info")), &[&version, prefix, "opaque"]);
}

#[test]
fn text_and_old_bitcode_convert() {
    let scratch = Scratch::new();
    scratch.write("typed.ll", ANSWER);
    scratch.write("opaque.ll", ANSWER.replace("%pair*", "ptr").replace("i32*", "ptr"));
    scratch.assemble("llvm-3.8", ANSWER, "ancient.bc");
    for name in ["typed.ll", "opaque.ll", "ancient.bc"] {
        for dialect in [7, 22] {
            scratch.bytes_from(&format!("convert {name} --to {dialect} -o out.bc"));
            assert_eq!(
                scratch.status_on(&format!("llvm-{dialect}"), "out.bc"),
                ANSWER_STATUS,
                "{name}"
            );
        }
    }
}

#[test]
fn text_in_another_releases_syntax_is_explained() {
    let scratch = Scratch::new();
    scratch.write("old.ll", "define i32 @f(i32* %p) {\n  %x = load i32* %p\n  ret i32 %x\n}");
    assert_fails(&mut scratch.command("run old.ll"), 1, &["old.ll:2:", "3.6 or older", "llvm-as"]);
    scratch.write("new.ll", "declare void @f() new\n!0 = !{!\"clang version 99.1.0\"}");
    assert_fails(&mut scratch.command("run new.ll"), 1, &["new.ll:1:", "LLVM 99", "bitcode"]);
}

#[test]
fn a_crash_of_llvms_reader_is_contained() {
    let scratch = Scratch::new();
    // LLVM's parser recurses, so this overflows its stack unless it is refused first.
    let depth = 200_000;
    scratch.write("deep.ll", format!("%t = type {}i8{}", "{".repeat(depth), "}".repeat(depth)));
    for command in ["convert deep.ll --to 7", "run deep.ll"] {
        assert_fails(&mut scratch.command(command), 1, &["llvm-compat: error: deep.ll:"]);
    }

    scratch.assemble("llvm-3.8", ANSWER, "ancient.bc");
    let ancient = scratch.read("ancient.bc");
    assert!(!refusals_of_damaged(&scratch, &ancient, "convert damaged.bc --to 7", 24).is_empty());
}

#[test]
fn run_refuses_damaged_bitcode_without_a_signal() {
    let scratch = Scratch::new();
    // With no `main`, a copy that is still valid is refused too, and nothing damaged ever runs.
    scratch.assemble("llvm-14", &ANSWER.replace("@main", "@start"), "in.bc");
    assert_eq!(
        refusals_of_damaged(&scratch, &scratch.read("in.bc"), "run damaged.bc", 16).len(),
        16
    );
}
