//! Text as FILE, which needs no host.

use serde_json::json;

use crate::mentions::assert_mentions;
use crate::scratch::{ANSWER, ANSWER_STATUS, Scratch, assert_fails};
use crate::support::{stdout, succeed};

#[test]
fn info_describes_text() {
    let scratch = Scratch::new();
    let start = "target triple = \"wasm32-unknown-unknown\"\ndeclare void @f(i8* noundef)";
    scratch.write("in.ll", format!("{start}\n{ANSWER}"));
    let expected = json!({
        "format": "text", "producer": null, "llvm_major": null,
        "oldest_llvm": "11", "newest_llvm": "16",
        "pointers": "typed", "triple": "wasm32-unknown-unknown", "data_layout": null,
    });
    assert_eq!(scratch.json_from("info in.ll --json"), expected);
}

#[test]
fn typed_opaque_and_mixed_text_converts() {
    let scratch = Scratch::new();
    let mixed = ANSWER.replace("i32*", "ptr");
    for text in [ANSWER, &mixed, &mixed.replace("%pair*", "ptr")] {
        scratch.write("in.ll", text);
        for dialect in [7, 22] {
            scratch.bytes_from(&format!("convert in.ll --to {dialect} -o out.bc"));
            assert_eq!(scratch.status_on(&format!("llvm-{dialect}"), "out.bc"), ANSWER_STATUS);
        }
    }
}

#[test]
fn typed_text_keeps_its_pointees_and_serves_as_signatures() {
    let scratch = Scratch::new();
    scratch.write("in.ll", "declare void @h(ptr)");
    scratch.write("typed.ll", "%Qubit = type opaque\ndeclare void @h(%Qubit*)");
    for arguments in ["typed.ll --deny-loss", "in.ll --signatures typed.ll"] {
        let mut convert = scratch.command(&format!("convert {arguments} --to 14 --emit ll"));
        assert_mentions(&stdout(&mut convert), &["declare void @h(%Qubit*)"]);
    }
    scratch.write("typo.ll", "declare void @h(%Qubit*");
    let mut convert = scratch.command("convert in.ll --to 14 --signatures typo.ll -o out.bc");
    assert_fails(&mut convert, 1, &["error: typo.ll:1:24: "]);
}

#[test]
fn text_as_editors_and_shells_save_it_gives_the_same_result() {
    let scratch = Scratch::new();
    let text = format!("; größe\n@\"größe\" = global [2 x i8] c\"a\n\"\n{ANSWER}");
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let convert = |saved: &[u8]| {
        scratch.write("in", saved);
        succeed(scratch.command("convert - --to 7").stdin(scratch.open("in"))).stdout
    };
    let expected = convert(text.as_bytes());
    let variants: [Vec<u8>; 7] = [
        crlf.clone().into(),
        marked.clone().into(),
        text.trim_end().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        utf16(&text, u16::to_be_bytes),
    ];
    for saved in &variants {
        assert!(convert(saved) == expected, "{:?}", &saved[..8]);
    }
    scratch.write("cut.ll", &variants[3][..51]);
    assert_fails(&mut scratch.command("info cut.ll"), 1, &["cut.ll: ", "UTF-16"]);
}

#[test]
fn an_error_has_its_file_line_and_column() {
    let scratch = Scratch::new();
    scratch.write("a typo.ll", "define i32 @f(ptr %p) {\n  %x = lode i32, ptr %p\n  ret i32 %x\n}");
    let message = "error: a typo.ll:2:8: expected an instruction, but found `lode`\n  %x = lode i32, ptr %p\n       ^\n";
    for command in ["convert --to 7", "info"] {
        assert_fails(scratch.command(command).arg("a typo.ll"), 1, &[message]);
    }
}

#[test]
fn colour_codes_are_shown_not_obeyed() {
    let scratch = Scratch::new();
    scratch.write("in.ll", format!("\x1b[1mdeclare\x1b[0m void @f()\n{ANSWER}"));
    assert_fails(&mut scratch.command("info in.ll"), 1, &["in.ll:1:1: ", r"\u{1b}[1mdeclare"]);
}

#[test]
fn a_release_that_matters_is_warned_of_until_it_is_named() {
    let scratch = Scratch::new();
    scratch.write("in.ll", "@pair = global { i8, i128 } { i8 1, i128 2 }");
    let convert = |more: &str| {
        succeed(&mut scratch.command(&format!("convert in.ll --to 22 --emit ll{more}")))
    };
    let (guessed, named) = (convert(""), convert(" --from 17"));
    assert_mentions(
        &String::from_utf8_lossy(&guessed.stderr),
        &["warning: in.ll: ", "`i128`", "--from"],
    );
    assert!(named.stderr.is_empty() && named.stdout != guessed.stdout);
}
