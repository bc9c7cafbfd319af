//! What an archive keeps, and how a bad one is refused.

use std::fs;
use std::io::Cursor;
use std::os::unix::fs::symlink;

use llvm_compat::ErrorKind;
use llvm_compat::translate::{ArchiveOptions, Dialect, MemberAction, convert_archive};

use crate::mentions::assert_mentions;
use crate::scratch::{Scratch, assert_fails, refusals_of_damaged};
use crate::support::succeed;

const MEMBERS: &str = "a.o native.o notes.txt a_name_of_more_than_16_bytes.o sub/a.o";

/// The files of [`MEMBERS`], for a target.
fn members(target: &str) -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("sub")).unwrap();
    let lto = format!("-O1 -flto=thin --target={target}");
    let first = r#"
        int data = 1, tentative; static int hidden(int *p) { return *p; }
        __attribute__((weak)) int weak(int *p) { return hidden(p); }
        __asm__(".globl from_assembly\nfrom_assembly: nop\nown: nop");"#;
    scratch.compile(22, "a.c", first, &format!("{lto} -fcommon"));
    let native = "int common; int native(void) { return 2; }";
    scratch.compile(22, "native.c", native, &format!("--target={target} -fcommon"));
    scratch.write("notes.txt", "odd");
    let conventions = "struct s { char c[5]; }; void __stdcall popped(struct s a, char b) {}
        void __fastcall fast(double a) {} void __vectorcall vector(int a) {}";
    scratch.compile(
        22,
        "long.c",
        conventions,
        &format!("{lto} -w -o a_name_of_more_than_16_bytes.o"),
    );
    scratch.compile(
        22,
        "again.c",
        "int again(int *p) { return *p; }",
        &format!("{lto} -o sub/a.o"),
    );
    scratch
}

fn library() -> Scratch {
    let scratch = members("x86_64-linux-gnu");
    scratch.run("llvm-22", &format!("llvm-ar qc new.a {MEMBERS}"));
    scratch
}

fn index(scratch: &Scratch, archive: &str) -> Vec<String> {
    let listing = scratch.run("llvm-22", &format!("llvm-nm --print-armap {archive}"));
    let mut index: Vec<_> =
        listing.lines().filter(|it| it.contains(" in ")).map(str::to_owned).collect();
    index.sort();
    index
}

#[test]
fn members_names_order_and_index_stay_in_each_style() {
    let styles = [
        ("gnu", "x86_64-linux-gnu"),
        ("bsd", "x86_64-unknown-freebsd"),
        ("darwin", "x86_64-apple-macos12"),
        ("coff", "i686-pc-windows-msvc"),
    ];
    for (style, target) in styles {
        let scratch = members(target);
        scratch.run("llvm-22", &format!("llvm-ar qc --format={style} new.a {MEMBERS}"));
        scratch.run("llvm-22", &format!("llvm-ar qcS --format={style} unindexed.a {MEMBERS}"));
        assert_mentions(&scratch.convert("new.a --to 14 -o old.a"), &["3 converted, 2 unchanged"]);
        scratch.convert("unindexed.a --to 14 -o indexed.a");
        // Our own output has no table of symbols, so these come from the modules.
        scratch.convert("old.a --to 13 -o older.a");

        let list = |archive: &str| scratch.run("llvm-14", &format!("llvm-ar t {archive}"));
        assert!(index(&scratch, "new.a").len() >= 10);
        for archive in ["old.a", "indexed.a", "older.a"] {
            assert_eq!(list(archive), list("new.a"), "{style}");
            assert_eq!(index(&scratch, archive), index(&scratch, "new.a"), "{style}: {archive}");
        }
        assert_eq!(scratch.read("old.a")[..11], scratch.read("new.a")[..11], "{style}");
        for member in ["native.o", "notes.txt"] {
            let contents = |archive: &str| {
                succeed(&mut scratch.tool("llvm-14", "llvm-ar", &format!("p {archive} {member}")))
                    .stdout
            };
            assert!(contents("old.a") == contents("new.a"), "{style}: {member}");
        }
        assert_mentions(&scratch.run("llvm-14", "llvm-nm old.a"), &["weak", "again"]);
    }
}

#[test]
fn the_output_depends_on_neither_threads_nor_dates() {
    let scratch = library();
    scratch.run("llvm-22", &format!("llvm-ar qcU dated.a {MEMBERS}"));
    let one = scratch.bytes_from("convert new.a --to 14 -j 1");
    assert!(one == scratch.bytes_from("convert dated.a --to 14 -j 4"));
    assert!(
        one == succeed(scratch.command("convert - --to 14").stdin(scratch.open("new.a"))).stdout
    );
    scratch.convert("new.a --to 14 -o new.a");
    assert!(one == scratch.read("new.a"));
}

#[test]
fn the_library_converts_in_memory_and_reports_each_member() {
    let scratch = library();
    let dialect = Dialect::llvm(14).unwrap();
    let mut output = convert_archive(Cursor::new(scratch.read("new.a")), dialect).unwrap();
    let mut bytes = Vec::new();
    output.write_to(&mut bytes).unwrap();
    assert!(bytes == scratch.bytes_from("convert new.a --to 14"));
    let first = &output.members()[0];
    assert_eq!((first.input().name(), first.action()), (&b"a.o"[..], MemberAction::Converted));
    assert!(first.input().is_too_new_for(dialect));

    let again = convert_archive(Cursor::new(bytes), ArchiveOptions::new(dialect).only_newer(true));
    assert!(again.unwrap().members().iter().all(|it| it.action() == MemberAction::Unchanged));
    let error = convert_archive(Cursor::new(scratch.read("a.o")), dialect).unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::Parse, "the input is not an archive"));
}

#[test]
fn a_thin_archive_becomes_a_regular_one_from_its_own_folder_only() {
    let scratch = library();
    scratch.run("llvm-22", &format!("llvm-ar qc --thin thin.a {MEMBERS}"));
    assert!(
        scratch.bytes_from("convert thin.a --to 14") == scratch.bytes_from("convert new.a --to 14")
    );
    let error = convert_archive(scratch.open("thin.a"), Dialect::llvm(14).unwrap()).unwrap_err();
    assert_mentions(error.message(), &["thin archive", "ThinFolder"]);

    symlink("../native.o", scratch.path("sub/link.o")).unwrap();
    scratch.run("llvm-22", "llvm-ar qc --thin sub/thin.a a.o sub/link.o sub/a.o");
    let within_sub = |options: &str| {
        let mut command = scratch.command(&format!("convert thin.a --to 14 -o out.a {options}"));
        command.current_dir(scratch.path("sub"));
        command
    };
    let refusal = ["2 members fail", "`../a.o`: it lies outside", "`link.o`: it lies outside"];
    assert_fails(&mut within_sub(""), 1, &refusal);
    succeed(&mut within_sub("--thin-root .."));
    assert_eq!(scratch.run("llvm-14", "llvm-ar t sub/out.a"), "a.o\nlink.o\na.o\n");
}

#[test]
fn a_members_name_is_only_data() {
    let scratch = library();
    let (name, contents) = (&b"../../up \xff\x1b.o"[..], scratch.read("a.o"));
    let header =
        |name: &str, size: usize| format!("{name:<16}{0:<12}{0:<6}{0:<6}644     {size:<10}`\n", 0);
    let (names, member) = (header("//", name.len() + 3), header("/0", contents.len()));
    scratch.write(
        "odd.a",
        [b"!<arch>\n", names.as_bytes(), name, b"/\n\n", member.as_bytes(), &contents].concat(),
    );
    let before = scratch.listing().len();
    assert!(!scratch.convert("odd.a --to 14 --out-dir out -v").contains('\x1b'));
    assert_eq!(scratch.listing().len(), before + 1);
    let listed = succeed(&mut scratch.tool("llvm-14", "llvm-ar", "tP out/odd.a")).stdout;
    assert_eq!(listed, [name, b"\n"].concat());
}

#[test]
fn a_refusal_lists_each_member_and_writes_nothing() {
    let scratch = library();
    scratch.assemble("llvm-22", "@a = external global bfloat", "one.bc");
    scratch.assemble("llvm-22", "declare void @f(<vscale x 4 x i32>)", "two.bc");
    scratch.write("cut.o", &scratch.read("native.o")[..100]);
    scratch.run("llvm-22", "llvm-ar qS new.a one.bc two.bc cut.o");
    scratch.write("out.a", "as it was");
    let refusal = [
        "new.a: 3 members fail",
        "`one.bc`",
        "bfloat",
        "`two.bc`",
        "`cut.o`: the object file is damaged",
    ];
    assert_fails(&mut scratch.command("convert new.a --to 7 -o out.a"), 1, &refusal);
    assert_fails(&mut scratch.command("convert new.a --to 7"), 1, &refusal);
    assert_fails(&mut scratch.command("convert new.a --to 3.8 -o out.a"), 1, &["text only"]);
    assert_fails(&mut scratch.command("convert new.a --to 14 --emit ll"), 1, &["as text"]);
    assert_eq!(scratch.read("out.a"), b"as it was");
}

#[test]
fn an_archive_that_is_cut_anywhere_or_damaged_gets_a_clear_error() {
    let scratch = library();
    let whole = scratch.read("new.a");
    let headers = whole.windows(2).enumerate().filter(|(_, end)| end == b"`\n");
    let boundaries = headers.filter_map(|(at, _)| at.checked_sub(58)).filter(|&at| at > 8);
    for end in boundaries.chain((9..whole.len()).step_by(whole.len() / 40)) {
        scratch.write("cut.a", &whole[..end]);
        assert_fails(&mut scratch.command("convert cut.a --to 14"), 1, &["cut.a: ", "truncated"]);
    }
    let refusals = refusals_of_damaged(&scratch, &whole, "convert damaged.bc --to 14", 150);
    assert!(refusals.len() > 20, "{}", refusals.len());
}

#[test]
fn memory_follows_the_largest_member() {
    let scratch = Scratch::new();
    let module = format!("@data = global [500000 x i8] c\"{}\"", "\u{7f}~".repeat(250_000));
    scratch.assemble("llvm-22", &module, "large.bc");
    scratch.write("plain", vec![0; 500_000]);
    scratch.run("llvm-22", &format!("llvm-ar qc new.a {}", "large.bc plain ".repeat(100)));
    succeed(&mut scratch.shell(r#"ulimit -d 40000; "$0" convert new.a --to 14 -j 1 -o old.a"#));
    assert!(fs::metadata(scratch.path("old.a")).unwrap().len() > 90_000_000);
}

#[test]
fn info_sums_up_the_members_by_producer() {
    let scratch = library();
    scratch.compile(14, "old.c", "int old;", "-flto");
    scratch.run("llvm-22", "llvm-ar q new.a old.o");
    let groups = scratch.json_from("info new.a --json")["producers"].clone();
    let summary: Vec<_> = (groups.as_array().unwrap().iter())
        .map(|it| {
            format!(
                "{} {} {}",
                it["kind"],
                it["llvm_major"],
                it["members"].as_array().unwrap().len()
            )
        })
        .collect();
    assert_eq!(
        summary,
        [r#""bitcode" 22 3"#, r#""bitcode" 14 1"#, r#""machine-code" null 1"#, r#""other" null 1"#]
    );
    let lines = String::from_utf8(scratch.bytes_from("info new.a")).unwrap();
    assert_mentions(&lines, &["3  bitcode of LLVM 22", "1  bitcode of LLVM 14", "old.o"]);
}
