//! Input that goes through the host: text, and bitcode older than LLVM 5.

use llvm_compat::Pointers;
use serde_json::json;

use crate::mentions::assert_mentions;
use crate::scratch::{ANSWER, ANSWER_STATUS, Scratch, assert_fails, refusals_of_damaged};
use crate::support::{stdout, succeed};

fn host_has_typed_pointers() -> bool {
    Pointers::available().contains(&Pointers::Typed)
}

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
fn info_describes_text() {
    let scratch = Scratch::new();
    scratch.write("in.ll", format!("target triple = \"wasm32-unknown-unknown\"\n{ANSWER}"));
    let facts = scratch.json_from("info in.ll --json");
    assert_eq!(
        (&facts["format"], &facts["triple"]),
        (&json!("text"), &json!("wasm32-unknown-unknown"))
    );
    assert_eq!(facts["pointers"], json!(host_has_typed_pointers().then_some("typed")));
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
fn typed_text_keeps_its_pointees_or_is_refused_as_signatures() {
    let scratch = Scratch::new();
    let body = "define void @f(ptr %q) {\n call void @h(ptr %q)\n ret void\n}";
    scratch.assemble("llvm-22", &format!("declare void @h(ptr)\n{body}"), "in.bc");
    scratch.write("typed.ll", "%Qubit = type opaque\ndeclare void @h(%Qubit*)");
    let mut convert = scratch.command("convert in.bc --to 14 --signatures typed.ll --emit ll");
    if host_has_typed_pointers() {
        assert_mentions(&stdout(&mut convert), &["declare void @h(%Qubit*)"]);
    } else {
        assert_fails(&mut convert, 1, &["typed.ll: ", "llvm-as"]);
    }
}

#[test]
fn text_as_editors_and_shells_save_it_gives_the_same_result() {
    let scratch = Scratch::new();
    let crlf = ANSWER.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let convert = |saved: &[u8]| {
        scratch.write("in", saved);
        succeed(scratch.command("convert - --to 7").stdin(scratch.open("in"))).stdout
    };
    let expected = convert(ANSWER.as_bytes());
    let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
    for saved in [crlf.as_bytes(), marked.as_bytes(), ANSWER.trim_end().as_bytes(), &little, &big] {
        assert!(convert(saved) == expected, "{:?}", &saved[..8]);
    }
}

#[test]
fn an_error_in_text_has_its_file_line_and_column() {
    let scratch = Scratch::new();
    scratch.write("a typo.ll", "define i32 @f(ptr %p) {\n  %x = lode i32, ptr %p\n  ret i32 %x\n}");
    for command in ["convert --to 7", "run", "info"] {
        assert_fails(scratch.command(command).arg("a typo.ll"), 1, &["error: a typo.ll:2:8: "]);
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
fn colour_codes_in_text_are_shown_not_obeyed() {
    let scratch = Scratch::new();
    scratch.write("in.ll", format!("\x1b[1mdeclare\x1b[0m void @f()\n{ANSWER}"));
    assert_fails(&mut scratch.command("info in.ll"), 1, &["in.ll:1:1: ", r"\u{1b}[1mdeclare"]);
}

#[test]
fn invalid_text_is_not_converted() {
    let scratch = Scratch::new();
    scratch.write(
        "in.ll",
        "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}",
    );
    assert_fails(&mut scratch.command("convert in.ll --to 7"), 1, &["in.ll:", "dominate"]);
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
