//! Types that were stated, by typed input or by a file of signatures, come before inference.

use std::process::Command;

use llvm_compat::ErrorKind;
use llvm_compat::translate::{Options, convert};

use crate::corpus::{CLANG_22_O2, Producer, Source};
use crate::readers::{Subject, assemble};
use crate::{assert_has, converted, dialect};

/// `text`, which has opaque pointers, converted for 14 with the typed `signatures`.
fn with_signatures(text: &str, signatures: &str) -> Subject {
    let options = Options::new(dialect(14)).signatures(assemble(14, signatures));
    converted(&assemble(22, text), 14, options).unwrap()
}

/// The lines that state a struct's body, a global's type or a function's signature, without the
/// attributes that lowering may respell.
fn declarations(subject: &Subject) -> Vec<String> {
    let text = subject.disassemble().unwrap();
    let mut lines: Vec<_> = (text.lines())
        .filter(|line| line.contains(" = type ") || line.starts_with("define"))
        .map(|line| line.split(" #").next().unwrap().to_owned())
        .collect();
    lines.sort();
    lines
}

#[test]
fn typed_input_keeps_its_signatures_and_struct_bodies() {
    for source in [Source::Records, Source::Lua] {
        let typed = source.by(Producer { compiler: "clang-14", options: &["-O0"] }).bitcode();
        let kept = declarations(&converted(&typed, 14, dialect(14)).unwrap());
        let original = declarations(&Subject::new(14, &typed));
        assert!(kept.len() > 10);
        // A struct that only an instruction's pointer led to is gone.
        let is_lost = |line: &&String| line.starts_with("define") && !kept.contains(line);
        assert_eq!(original.iter().find(is_lost), None);
        assert_eq!(kept.iter().find(|line| !original.contains(line)), None);
    }
}

#[test]
fn a_declared_pointee_that_the_dialect_lacks_becomes_bytes() {
    let typed = "%holder = type { [2 x bfloat] }
        declare void @f(bfloat*, %holder**, <vscale x 2 x i64>*, float*)";
    let text = converted(&assemble(14, typed), 7, dialect(7)).unwrap().disassemble().unwrap();
    assert_has(&text, &["declare void @f(i8*, i8**, i8*, float*)"]);
}

#[test]
fn signatures_come_before_the_evidence() {
    let opaque = "
        %list = type { ptr, i32 }
        @head = global ptr null
        define ptr @next(ptr %item, ptr %callback) {
          %number = getelementptr %list, ptr %item, i32 0, i32 1
          store double 1.0, ptr %callback
          ret ptr %number
        }";
    let signatures = "
        %list = type { %hidden*, i32 }
        %hidden = type { %list*, %Qubit* }
        %Qubit = type opaque
        @head = external global %list*
        declare i8* @next(%Qubit*, void (%list*)*)
        declare void @absent(float*)";
    let text = with_signatures(opaque, signatures).disassemble().unwrap();
    assert_has(
        &text,
        &[
            "%list = type { %hidden*, i32 }",
            "%hidden = type { %list*, %Qubit* }",
            "%Qubit = type opaque",
            "@head = global %list* null",
            "define i8* @next(%Qubit* %item, void (%list*)* %callback)",
        ],
    );
    assert!(!text.contains("absent"));
}

/// A small aggregate is rebuilt, and a large one goes through memory.
#[test]
fn aggregates_are_converted_between_declared_types() {
    for len in [2, 1000] {
        let of = |pointer: &str| format!("{{ i8, [{len} x {pointer}] }}");
        let (opaque, ints, floats) = (of("ptr"), of("i32*"), of("float*"));
        let module = format!(
            "@answer = global i32 42
            define {opaque} @pass({opaque} %all) {{
              ret {opaque} %all
            }}
            define i32 @main() {{
              %given = insertvalue {opaque} zeroinitializer, ptr @answer, 1, 1
              %taken = call {opaque} @pass({opaque} %given)
              %pointer = extractvalue {opaque} %taken, 1, 1
              %status = load i32, ptr %pointer
              ret i32 %status
            }}"
        );
        let subject = with_signatures(&module, &format!("declare {floats} @pass({ints})"));
        let text = subject.disassemble().unwrap();
        assert_has(&text, &[&format!("define {floats} @pass({ints} %all)")]);
        assert_eq!(text.contains("alloca"), len > 2);
        assert_eq!(subject.run("-O0", Command::new("cc")).unwrap().status, 42);
    }
}

#[test]
fn structs_are_paired_by_use_and_misfits_are_reported() {
    let opaque = "
        %outer = type { %anon.1, %anon.2 }
        %anon.1 = type { ptr }
        %anon.2 = type { ptr }
        %pair = type { ptr, i32 }
        @all = global %outer zeroinitializer
        @g = global %pair zeroinitializer
        declare void @f(ptr)";
    let signatures = "
        %outer = type { %anon.2, %anon.1 }
        %anon.1 = type { float* }
        %anon.2 = type { double* }
        %pair = type { i16*, i64 }
        @g = external global %pair
        declare void @f(%pair*)
        declare void @absent(%outer*)";
    let options = Options::new(dialect(14)).signatures(assemble(14, signatures));
    let output = convert(&assemble(22, opaque), options).unwrap();
    assert_has(
        &Subject::new(14, &output).disassemble().unwrap(),
        &[
            "%anon.1 = type { double* }",
            "%anon.2 = type { float* }",
            "%pair = type { i8*, i32 }",
            "%pair.stated = type { i16*, i64 }",
            "declare void @f(%pair.stated*)",
        ],
    );
    assert_eq!(output.report().losses().len(), 2);
    assert_has(&output.report().to_string(), &["signatures give %pair,", "signatures give @g,"]);
}

/// Clang 14 numbers anonymous structs differently, and pads `__int128` itself.
#[test]
fn the_same_source_from_clang_14_serves_as_signatures() {
    for source in [Source::Records, Source::Lua] {
        let typed = source.by(Producer { compiler: "clang-14", options: &["-O0"] }).bitcode();
        let options = Options::new(dialect(14)).signatures(typed);
        let program = source.by(CLANG_22_O2);
        let subject = converted(&program.bitcode(), 14, options).unwrap();
        subject.prints("-O0", program.linker(), &program.native_output()).unwrap();
        if source == Source::Lua {
            let text = subject.disassemble().unwrap();
            assert!(text.contains(" @lua_gettop(%struct.lua_State* "));
        }
    }
}

#[test]
fn signatures_that_do_not_fit_are_refused() {
    let module = assemble(22, "declare void @f(ptr)");
    let cases = [
        (
            assemble(14, "declare void @f(i8*, i32)"),
            ErrorKind::TypeMismatch,
            "the signatures give @f the type `void (i8*, i32)`, but the module has `void (ptr)`",
        ),
        (
            assemble(14, "declare void @f(i8 addrspace(1)*)"),
            ErrorKind::TypeMismatch,
            "addrspace(1)*",
        ),
        (assemble(14, "@f = external global i8*"), ErrorKind::TypeMismatch, "@f the type `i8*`"),
        (module.clone(), ErrorKind::InvalidArgument, "the signatures have opaque pointers"),
        (b"declare void @f(i8*)".to_vec(), ErrorKind::NeedsHost, "the signatures: the input is"),
    ];
    for (signatures, kind, message) in cases {
        let error = convert(&module, Options::new(dialect(14)).signatures(signatures)).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert_has(error.message(), &[message]);
    }
}
