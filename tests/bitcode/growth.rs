//! Small modules that would make a later stage recurse, loop or grow without end.

use llvm_compat::ErrorKind::{self, LimitExceeded, Parse};
use llvm_compat::translate::{Format, Options, convert};

use crate::built::*;
use crate::readers::{assemble, assemble_unverified};
use crate::samples::llvm;

const X86_64: &str = r#"
    target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
    target triple = "x86_64-unknown-linux-gnu"
"#;

fn text_for(dialect: &str) -> Options {
    Options::new(dialect.parse().unwrap()).format(Format::Text)
}

#[track_caller]
fn assert_refused(input: &[u8], options: impl Into<Options>, kind: ErrorKind, words: &str) {
    let error = convert(input, options).unwrap_err();
    assert!(error.kind() == kind && error.message().contains(words), "{error:?}");
}

/// A function that calls `@name` `count` times with its own parameters. No verifier sees it.
fn calling(name: &str, result: &str, params: &[&str], count: usize) -> Vec<u8> {
    let list: Vec<_> = (0..).zip(params).map(|(n, ty)| format!("{ty} %a{n}")).collect();
    let list = list.join(", ");
    let calls = format!("call {result} @{name}({list})\n").repeat(count);
    let text = format!(
        "{X86_64} declare {result} @{name}({list})\ndefine void @f({list}) {{\n{calls}ret void\n}}"
    );
    assemble_unverified(22, &text)
}

#[test]
fn an_intrinsic_with_the_wrong_signature_is_not_expanded() {
    let signatures: [(&str, &str, &[&str]); 5] = [
        ("llvm.smax.i32", "i32", &["i32", "i64"]),
        ("llvm.abs.f32", "float", &["float", "i1"]),
        ("llvm.stepvector.v2f32", "<2 x float>", &[]),
        ("llvm.uadd.with.overflow.v2i8", "{ i8, i1 }", &["<2 x i8>", "<2 x i8>"]),
        ("llvm.vector.deinterleave2.v1i8", "{ <1 x i8>, <1 x i8> }", &["<1 x i8>"]),
    ];
    for (name, result, params) in signatures {
        assert_refused(&calling(name, result, params, 1), llvm(7), Parse, "cannot have the type");
    }
}

#[test]
fn expansions_stay_in_step_with_the_file() {
    let wide = calling("llvm.bitreverse.i8388608", "i8388608", &["i8388608"], 1);
    assert_refused(&wide, text_for("3.2"), LimitExceeded, "up to 4096 bits");
    let many = calling("llvm.vector.reverse.v4096i8", "<4096 x i8>", &["<4096 x i8>"], 2000);
    assert_refused(&many, llvm(7), LimitExceeded, "the limit for its size");
}

#[test]
fn a_list_of_zeros_is_not_spelt_out() {
    let list = "@llvm.global_ctors = appending global [1000000000000 x { i32, ptr, ptr }]";
    let text = convert(&assemble(22, &format!("{list} zeroinitializer")), text_for("3.2")).unwrap();
    assert!(String::from_utf8_lossy(&text).contains("x { i32, void ()* }] zeroinitializer"));
}

#[test]
fn a_struct_cannot_hold_millions_of_pointers() {
    let pointers = literal_struct(&[PTR; 1000]);
    let holder = identified_struct(&[FIRST_OWN_TYPE; 20_000]);
    let input = module([pointers, holder], [variable(FIRST_OWN_TYPE + 1, None)]);
    assert_refused(&input, llvm(7), LimitExceeded, "parts when written out");
}

#[test]
fn text_stays_in_step_with_the_file() {
    let named = [record(19, &[b'n'.into(); 10_000]), identified_struct(&[I32])];
    let rows = [FIRST_OWN_TYPE, FIRST_OWN_TYPE + 1].map(|inner| literal_struct(&[inner; 1000]));
    let input = module(named.into_iter().chain(rows), [variable(FIRST_OWN_TYPE + 2, None)]);
    convert(&input, llvm(22)).unwrap();
    assert_refused(&input, text_for("22"), LimitExceeded, "bytes; write bitcode");
}

#[test]
fn aliases_that_are_resolved_cannot_nest_past_the_limit() {
    let step =
        |inner: String| format!("getelementptr (i8, ptr {inner}, i64 ptrtoint (ptr @a0 to i64))");
    let deep = |base: &str| (0..600).fold(base.to_owned(), |inner, _| step(inner));
    let text = format!(
        "target triple = \"nvptx64-nvidia-cuda\"\n@a0 = global i8 0\n\
         @a1 = internal alias i8, ptr {}\n@use = global ptr {}",
        deep("@a0"),
        deep("@a1")
    );
    assert_refused(
        &assemble(22, &text),
        text_for("nvvm-2"),
        LimitExceeded,
        "nested more than 1024",
    );
}

#[test]
fn signatures_cannot_make_a_struct_hold_itself() {
    let module = assemble(22, "%a = type opaque\n%b = type { %a }\n@g = external global %b");
    let signatures = assemble(14, "%b = type opaque\n%a = type { %b }\n@h = external global %a");
    assert_refused(&module, Options::new(llvm(14)).signatures(signatures), Parse, "holds itself");
}
