//! Bitcode as it is really saved gives the result of a clean file, and what is not one module is
//! named for what it is.

use std::fs;

use llvm_compat::translate::{Format, Options, convert, inspect};
use llvm_compat::{ErrorKind, Pointers};

use crate::readers::{Subject, assemble};
use crate::samples::{llvm, sample};
use crate::support::{succeed, tool};

const SOURCE: &str = r#"
    source_filename = "one.c"
    target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"
    target triple = "arm64-apple-macosx13.0.0"
    @text = constant [3 x i8] c"hi\00"
    declare i32 @puts(ptr)
    define i32 @main() {
        %1 = call i32 @puts(ptr @text)
        ret i32 %1
    }
"#;
const WRAPPER_MAGIC: [u8; 4] = [0xde, 0xc0, 0x17, 0x0b];

#[track_caller]
fn assert_same_result(odd: &[u8], clean: &[u8]) {
    assert_ne!(odd, clean);
    assert_eq!(convert(odd, llvm(14)).unwrap(), convert(clean, llvm(14)).unwrap());
    assert_eq!(inspect(odd).unwrap(), inspect(clean).unwrap());
}

#[track_caller]
fn assert_refused(input: &[u8], kind: ErrorKind, words: &str) {
    let error = convert(input, llvm(14)).unwrap_err();
    assert!(error.kind() == kind && error.message().contains(words), "{error:?}");
}

fn written_with(options: &[&str], bitcode: &[u8]) -> Vec<u8> {
    succeed(Subject::new(22, bitcode).tool("opt").args(options).args(["-o", "-"])).stdout
}

#[test]
fn apples_wrapper_is_looked_through() {
    let wrapped = assemble(22, SOURCE);
    assert!(wrapped.starts_with(&WRAPPER_MAGIC));
    let size = u32::from_le_bytes(wrapped[12..16].try_into().unwrap()) as usize;
    let [in_wrapper, bare] = [&wrapped, &wrapped[20..20 + size]].map(|it| convert(it, llvm(14)));
    assert!(in_wrapper.unwrap()[20..].starts_with(&bare.unwrap()));
    assert_refused(&wrapped[..100], ErrorKind::Parse, "truncated: it ends at byte 100");

    let mut astray = wrapped;
    astray[8] -= 4;
    assert_refused(&astray, ErrorKind::Parse, "the wrapper header points to no bitcode");
}

#[test]
fn padding_is_passed_over() {
    let clean = sample("instructions.5");
    let paddings: [&[u8]; 6] = [b"\n", b"\r\n", &[0; 3], &[0; 4096], &[b'\n'; 64], &[0xff; 512]];
    for padding in paddings {
        assert_same_result(&[clean, padding].concat(), clean);
    }
}

#[test]
fn use_lists_are_passed_over() {
    let ordered = rewritten_with_use_lists(true);
    assert_same_result(&ordered, &rewritten_with_use_lists(false));
}

fn rewritten_with_use_lists(keep: bool) -> Vec<u8> {
    written_with(&[&format!("-preserve-bc-uselistorder={keep}")], sample("instructions.5"))
}

#[test]
fn several_modules_stay_several_in_bitcode_and_are_refused_as_text() {
    let one = sample("globals.5");
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, one).unwrap();
    let joined = |options: &[&str]| {
        let mut join = tool("llvm-22", "llvm-cat");
        succeed(join.args(options).args(["-o", "-"]).args([file.path(); 2])).stdout
    };
    let alone = Subject::new(14, &convert(one, llvm(14)).unwrap()).disassemble().unwrap();
    for several in [one.repeat(2), joined(&["-b"]), joined(&[])] {
        let converted = Subject::new(14, &convert(&several, llvm(14)).unwrap());
        let second = succeed(converted.tool("llvm-modextract").args(["-n=1", "-o", "-"])).stdout;
        let second = Subject::new(14, &second).disassemble().unwrap();
        assert_eq!(second.matches('@').count(), alone.matches('@').count());

        let error = convert(&several, Options::new(llvm(14)).format(Format::Text)).unwrap_err();
        assert!(error.message().contains("several modules (2)"), "{error}");
    }
}

#[test]
fn other_files_are_named() {
    let object = Subject::new(22, b"define void @f() { ret void }");
    let object = fs::read(object.compile("-O0").unwrap()).unwrap();
    let recoded = String::from_utf8_lossy(sample("globals.5"));
    let files: [(&[u8], &str); 8] = [
        (b"", "the input is empty"),
        (&object, "an ELF object file"),
        (b"!<arch>\n/               0           0", "an archive"),
        (b"\x03\x02\x23\x07\0\0\x01\0", "a SPIR-V module"),
        (b"/* one */\n#include <stdio.h>\n", "C source"),
        (b"\x1f\x8b\x08\0", "a compressed file"),
        (recoded.as_bytes(), "re-encoded as text"),
        (&[1, 2, 3, 4, 5, 6, 7, 8], "neither LLVM bitcode nor IR text"),
    ];
    for (file, name) in files {
        assert_refused(file, ErrorKind::Parse, name);
    }
}

#[test]
fn old_bitcode_needs_a_host() {
    let old = assemble("3.8", "@one = global i32 1");
    assert_refused(&old, ErrorKind::NeedsHost, "older than LLVM 5");
    let info = inspect(&old).unwrap();
    assert_eq!((info.is_convertible(), info.pointers()), (false, Some(Pointers::Typed)));
}

#[test]
fn llvms_linker_loads_the_output_lazily() {
    let output = convert(sample("debug.5"), llvm(14)).unwrap();
    let user = tempfile::NamedTempFile::new().unwrap();
    fs::write(&user, "declare i32 @method(i32)\n@use = global i32 (i32)* @method").unwrap();
    let library = tempfile::NamedTempFile::new().unwrap();
    fs::write(&library, output).unwrap();
    let mut link = tool("llvm-14", "llvm-link");
    let linked = succeed(link.args(["-S", "-only-needed"]).args([user.path(), library.path()]));
    assert!(String::from_utf8_lossy(&linked.stdout).contains("define i32 @method(i32 %n) !dbg"));
}
