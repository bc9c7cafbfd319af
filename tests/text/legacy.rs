//! The dialects before LLVM 5.

use std::process::Command;

use llvm_compat::translate::{Dialect, Format, Options, convert};

use crate::corpus::{CLANG_22_O0, CLANG_22_O2_G, Source};
use crate::readers::{Subject, Verdict, assemble, check_all, full_run};
use crate::support::nvvm::Nvvm;
use crate::{grammar, programs, text, try_convert};

fn older_forms() -> Vec<u8> {
    assemble(22, include_str!("inputs/older-forms.ll"))
}

/// Held to the grammar of 3.2, and read by a real parser of LLVM 3.4, which checks the types.
fn is_llvm_3_2(text: &str) -> Verdict {
    grammar::check(text)?;
    Nvvm::CUDA_9_2.parse(text)
}

#[test]
fn c_and_cpp_programs_keep_to_the_grammar_of_3_2() {
    // Its thunk for a variadic method is a `musttail` call, which only optimisation removes.
    let with_thunk = Source::Classes.by(CLANG_22_O0);
    let refusal = text(&with_thunk.bitcode(), "3.2").unwrap_err();
    assert!(refusal.contains("`musttail` has no form in dialect 3.2"), "{refusal}");

    let programs = programs::programs()
        .into_iter()
        .filter(|program| program.source != Source::Threads && *program != with_thunk);
    check_all(programs.map(|program| (program.to_string(), program)), |program| {
        is_llvm_3_2(&text(&program.bitcode(), "3.2")?)
    });
}

#[test]
fn the_parser_of_3_4_is_a_real_judge() {
    let problem = Nvvm::CUDA_9_2.parse("define i32 @f(i8* %p) {\n%v = load i32* %p\nret i32 %v\n}");
    assert!(problem.unwrap_err().contains("'%p' defined with type 'i8*'"));
}

#[test]
fn each_construct_has_its_oldest_form() {
    let old = text(&older_forms(), "3.2").unwrap();
    is_llvm_3_2(&old).unwrap();
    for wanted in [
        "@llvm.global_ctors = appending global [1 x { i32, void ()* }] [{ i32, void ()* } { i32 65535, void ()* @start }]",
        "@other = alias internal i32* @cell",
        "@loaded = addrspace(1) unnamed_addr global i32 10",
        " = cmpxchg i32* @cell, i32 5, i32 20 acq_rel\n",
        " singlethread acquire, align 8",
        "load i32* bitcast (i32 addrspace(1)* @loaded to i32*), align 4",
        "landingpad { i8*, i32 } personality ",
        "!0 = metadata !{i32 1, metadata !\"x\", metadata !1}",
        ") nounwind\n",
    ] {
        assert!(old.contains(wanted), "no `{wanted}` in\n{old}");
    }
    assert!(!old.contains("!tbaa") && !old.contains("!range"), "{old}");
}

#[test]
fn the_conversions_of_half_have_their_names_without_a_type() {
    let source = "define float @f(i16 %h) {
        %f = call float @llvm.convert.from.fp16.f32(i16 %h)\nret float %f\n}
        declare float @llvm.convert.from.fp16.f32(i16)";
    let bitcode = assemble(17, source);
    is_llvm_3_2(&text(&bitcode, "3.2").unwrap()).unwrap();
    assert!(text(&bitcode, "3.5").unwrap().contains("@llvm.convert.from.fp16.f32("));
}

#[test]
fn the_forms_of_3_3_and_3_4_parse() {
    for dialect in ["3.3", "3.4"] {
        for bitcode in [older_forms(), Source::Containers.by(CLANG_22_O2_G).bitcode()] {
            Nvvm::CUDA_9_2.parse(&text(&bitcode, dialect).unwrap()).unwrap();
        }
    }
}

#[test]
fn the_older_forms_behave_the_same() {
    let releases = if full_run() { &["3.8", "3.9", "4", "5"][..] } else { &["3.8"] };
    check_all(releases.iter().map(|release| (release.to_string(), release)), |release| {
        let subject = Subject::new(release, text(&older_forms(), release)?.as_bytes());
        assert_eq!(subject.run("-O2", Command::new("cc"))?.status, 42);
        Ok(())
    });
}

#[test]
fn debug_info_is_kept_from_5_on_and_reported_before() {
    let bitcode = Source::Records.by(CLANG_22_O2_G).bitcode();
    assert!(text(&bitcode, 5).unwrap().contains("!DILocalVariable("));
    let old = try_convert(&bitcode, 4).unwrap();
    assert!(!String::from_utf8_lossy(&old).contains("!DI"));
    assert!(old.report().to_string().contains("debug info"), "{}", old.report());
}

#[test]
fn bitcode_is_refused_with_a_pointer_to_text() {
    let bitcode = older_forms();
    for dialect in Dialect::all().filter(|dialect| dialect.llvm_major() < 5) {
        let error = convert(&bitcode, Options::new(dialect).format(Format::Bitcode)).unwrap_err();
        assert!(error.message().contains("text"), "{error}");
    }
}
