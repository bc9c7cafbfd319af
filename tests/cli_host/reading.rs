//! Input that goes through the host: what `run` runs, and bitcode older than LLVM 5.

use llvm_compat::Pointers;

use crate::mentions::assert_mentions;
use crate::scratch::{ANSWER, ANSWER_STATUS, Scratch, assert_fails, refusals_of_damaged};
use crate::support::{output, stdout};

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
fn old_bitcode_converts() {
    let scratch = Scratch::new();
    scratch.assemble("llvm-3.8", ANSWER, "ancient.bc");
    for dialect in [7, 22] {
        scratch.bytes_from(&format!("convert ancient.bc --to {dialect} -o out.bc"));
        assert_eq!(scratch.status_on(&format!("llvm-{dialect}"), "out.bc"), ANSWER_STATUS);
    }
}

#[test]
fn text_of_any_release_runs() {
    let scratch = Scratch::new();
    let old = "@g = global i32 7\ndefine i32 @main() {\n %x = load i32* @g\n ret i32 %x\n}";
    let new = "@g = global float f0x40E00000\ndefine i32 @main() {\n %x = load float, ptr @g
        %y = fptosi float %x to i32\n ret i32 %y\n}";
    for text in [old, new] {
        scratch.write("in.ll", text);
        assert_eq!(output(&mut scratch.command("run in.ll")).status.code(), Some(7), "{text}");
    }
    scratch.write("a typo.ll", old.replace("load", "lode"));
    assert_fails(scratch.command("run").arg("a typo.ll"), 1, &["error: a typo.ll:3:7: "]);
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
