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
        (b"declare void @f(i8*".to_vec(), ErrorKind::Parse, "the signatures: <input>:1:20: "),
    ];
    for (signatures, kind, message) in cases {
        let error = convert(&module, Options::new(dialect(14)).signatures(signatures)).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert_has(error.message(), &[message]);
    }
}
