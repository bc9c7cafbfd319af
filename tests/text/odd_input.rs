//! Input that no compiler writes, but that reaches the passes. It converts or is refused by name.

use llvm_compat::translate::{Dialect, Format, Options, convert};
use llvm_compat::{ErrorKind, Pointers};

use crate::readers::Subject;
use crate::reading::{as_text, dialect};
use crate::support::mentions::assert_mentions;
use crate::support::same_module::printed_by;

/// No call checks the type of an intrinsic that only a bundle names.
#[test]
fn an_attached_intrinsic_of_another_type_is_not_called() {
    let text = r#"
        declare ptr @make()
        declare i32 @llvm.objc.retainAutoreleasedReturnValue(i8)
        define ptr @f() {
          %it = call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
          ret ptr %it
        }"#;
    let error = convert(text.as_bytes(), dialect(7)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    assert_mentions(error.message(), &["clang.arc.attachedcall"]);
}

#[test]
fn a_rule_that_only_the_dialect_has_is_a_refusal() {
    let branch =
        "define void @f(i1 %c) {\nbr i1 %c, label %a, label %a, !prof !{i32 1}\na: ret void\n}";
    for (text, older, newer, rule) in [
        (
            "declare i8 @r()\n@f = ifunc void (), void ()* ()* bitcast (i8 ()* @r to void ()* ()*)",
            7,
            16,
            "resolver",
        ),
        ("@g = hidden dllexport global i8 0", 14, 16, "`dllexport`"),
        (branch, 7, 11, "`!prof`"),
    ] {
        let to =
            |major| convert(text.as_bytes(), Options::new(dialect(major)).source(dialect(older)));
        Subject::new(older, &to(older).unwrap()).verify().unwrap();
        let error = to(newer).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert_mentions(error.message(), &["a rule that the input's release lacks", rule]);
    }
}

#[test]
fn a_bitcast_hides_no_fault_of_its_operand() {
    let used = |member| {
        format!("@llvm.used = appending global [1 x i8*] [i8* bitcast (i32* {member} to i8*)]")
    };
    for (text, fault) in [
        (used("null"), "globals that have names"),
        ("declare void @llvm.trap()\ndefine i8* @f() { ret i8* bitcast (void ()* @llvm.trap to i8*) }".into(), "can only be called"),
        (used("@0") + "\n@0 = global i32 0", "globals that have names"),
        ("@a = alias i8, i8* bitcast (i32* undef to i8*)".into(), "an alias must be of a global"),
    ] {
        let error = convert(text.as_bytes(), dialect(16)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Parse, "{error}");
        assert_mentions(error.message(), &[fault]);
    }
}

#[test]
fn effects_on_memory_that_are_stated_twice_convert() {
    for effects in
        ["readnone memory(read)", "memory(write) memory(read)", "argmemonly memory(read)"]
    {
        let converted = convert(format!("declare void @f() {effects}").as_bytes(), dialect(14));
        Subject::new(14, &converted.unwrap()).verify().unwrap();
    }
}

#[test]
fn of_two_attributes_with_one_name_the_later_counts() {
    let text = r#"declare void @f(ptr byval(i64) align 8 byval(i8) align 2) "key"="z" "key"="a" "#;
    let converted = convert(text.as_bytes(), dialect(14)).unwrap();
    assert_mentions(&printed_by(14, &converted), &["(i8* byval(i8) align 2)", r#"{ "key"="a" }"#]);

    let text = r#"define void @f(ptr %p) {
        call void asm "", "*m"(ptr byval(i8) elementtype(i64) %p)
        ret void
    }"#;
    let error = convert(text.as_bytes(), dialect(14)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    assert_mentions(error.message(), &["two pointees"]);
}

#[test]
fn a_group_and_a_newer_form_count_over_an_attribute_beside_them() {
    let text = r#"declare void @f() #0 "frame-pointer"="none" "no-frame-pointer-elim"="false"
        attributes #0 = { "frame-pointer"="all" }"#;
    let converted = convert(text.as_bytes(), Options::new(dialect(7)).source(dialect(9))).unwrap();
    assert_mentions(&printed_by(7, &converted), &[r#"{ "no-frame-pointer-elim"="true" }"#]);
}

#[test]
fn an_intrinsic_keeps_its_own_pointee() {
    for (declared, called) in [("", "byval(i64)"), ("byval(i64)", ""), ("", "elementtype(i64)")] {
        let text = format!(
            "declare void @llvm.va_end.p0(ptr {declared})
            define void @f(ptr %p) {{\ncall void @llvm.va_end.p0(ptr {called} %p)\nret void\n}}"
        );
        match convert(text.as_bytes(), dialect(14)) {
            Ok(converted) => Subject::new(14, &converted).verify().unwrap(),
            Err(error) => assert_mentions(error.message(), &["a pointee that", "va_end"]),
        }
    }
}

#[test]
fn fast_math_and_other_flags_are_dropped_together() {
    let text = "define float @f(i8 %a) {\n%b = uitofp nsz nneg i8 %a to float\nret float %b\n}";
    assert_mentions(&as_text(text, 17), &["%b = uitofp i8"]);
}

#[test]
fn a_wrapped_function_may_be_in_another_address_space() {
    let text = r#"target triple = "x86_64-unknown-linux-gnu"
        define preserve_mostcc i32 @f(i32 %a) addrspace(4) { ret i32 %a }"#;
    let converted = convert(text.as_bytes(), Options::new(dialect(14)).source(dialect(22)));
    Subject::new(14, &converted.unwrap()).verify().unwrap();
}

#[test]
fn vectors_whose_lengths_do_not_fit_an_intrinsic_are_refused() {
    for (call, cause) in [
        ("<9 x i8> @llvm.vector.extract(<4 x i8> %v, i64 0)", "longer than its vector"),
        (
            "<4 x i8> @llvm.vector.insert(<4 x i8> %v, <9 x i8> undef, i64 0)",
            "longer than its vector",
        ),
        ("<4 x i8> @llvm.vector.partial.reduce.add(<4 x i8> %v, <6 x i8> undef)", "evenly"),
    ] {
        let text = format!("define void @f(<4 x i8> %v) {{\ncall {call}\nret void\n}}");
        assert_mentions(convert(text.as_bytes(), dialect(7)).unwrap_err().message(), &[cause]);
    }
}

#[test]
fn no_intrinsic_of_amd_is_made_for_a_dialect_that_lacks_it() {
    let text = r#"target triple = "amdgcn-amd-amdhsa"
        define float @f(float %x, i32 %n) {
          %y = call float @llvm.ldexp.f32.i32(float %x, i32 %n)
          ret float %y
        }"#;
    let to = |name: &str| convert(text.as_bytes(), name.parse::<Dialect>().unwrap());
    assert_mentions(&printed_by(7, &to("7").unwrap()), &["@llvm.amdgcn.ldexp"]);
    let error = to("3.6").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    assert_mentions(error.message(), &["`llvm.ldexp`"]);
}

#[test]
fn a_pointer_within_a_target_type_gets_a_pointee_and_loses_it() {
    let text = r#"define target("spirv.X", ptr) @f(target("spirv.X", ptr) %x, ptr %p) {
        store target("spirv.X", ptr) %x, ptr %p
        ret target("spirv.X", ptr) %x
    }"#;
    let typed =
        convert(text.as_bytes(), Options::new(dialect(16)).pointers(Pointers::Typed)).unwrap();
    Subject::new(16, &typed).verify().unwrap();
    let typed_text = Options::new(dialect(16)).pointers(Pointers::Typed).format(Format::Text);
    let printed = String::from_utf8(convert(&typed, typed_text).unwrap().into_bytes()).unwrap();
    assert_mentions(&printed, &[r#"ret target("spirv.X", i8*)"#]);
    let opaque = convert(&typed, dialect(17)).unwrap();
    assert_mentions(&printed_by(17, &opaque), &[r#"ret target("spirv.X", ptr)"#]);
}

#[test]
fn a_stated_pointee_that_no_typed_pointer_has_is_refused() {
    let text = "declare void @llvm.x(ptr)
        define void @f(ptr %p) {\ncall void @llvm.x(ptr elementtype(token) %p)\nret void\n}";
    let options = Options::new(dialect(14)).vendor_intrinsics("llvm.x");
    let error = convert(text.as_bytes(), options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    assert_mentions(error.message(), &["`elementtype`", "`token`"]);
}

#[test]
fn a_retired_intrinsic_is_refused_for_types_that_its_successor_lacks() {
    let text = "declare <2 x ptr> @llvm.wasm.sub.sat.unsigned.v2p0(<2 x ptr>, <2 x ptr>)
        define <2 x ptr> @f(<2 x ptr> %a) {
          %b = call <2 x ptr> @llvm.wasm.sub.sat.unsigned.v2p0(<2 x ptr> %a, <2 x ptr> %a)
          ret <2 x ptr> %b
        }";
    for major in [7, 22] {
        let options = Options::new(dialect(major)).source(dialect(17));
        let error = convert(text.as_bytes(), options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert_mentions(error.message(), &["llvm.wasm.sub.sat.unsigned"]);
    }
}

#[test]
fn a_triple_that_names_no_processor_gives_none() {
    let text = "target triple = \"amdgpu10.3\\00a-amd-amdhsa\"\ndefine void @f() { ret void }";
    assert!(!as_text(text, 17).contains("target-cpu"));
}

/// A module that calls an intrinsic with its own parameters.
fn calling(triple: &str, result: &str, name: &str, params: &[&str]) -> String {
    let params: Vec<_> = params.iter().enumerate().map(|(at, ty)| format!("{ty} %a{at}")).collect();
    let params = params.join(", ");
    format!(
        "target triple = \"{triple}\"
        define {result} @f({params}) {{\n%r = call {result} @llvm.{name}({params})\nret {result} %r\n}}"
    )
}

#[test]
fn an_intrinsic_on_operands_that_no_lowering_fits_is_refused() {
    let (lanes, mask) = ("<vscale x 2 x i32>", "<vscale x 2 x i1>");
    let words = "<2 x i64>";
    let (narrow, floats) = ("<vscale x 2 x i8>", "<vscale x 2 x float>");
    for (to, triple, result, name, params) in [
        ("7", "x86_64", "ptr", "vector.reduce.fmax", &["<2 x ptr>"][..]),
        ("17", "amdgcn", words, "amdgcn.update.dpp", &[words, words, "i32", "i32", "i32", "i1"]),
        ("4", "x86_64", "float", "vector.reduce.umax", &["<2 x float>"]),
        ("12", "x86_64", floats, "powi", &[floats, lanes]),
        ("14", "riscv64", lanes, "riscv.vsext.mask", &[lanes, narrow, mask, mask]),
        (
            "13",
            "amdgcn",
            "float",
            "amdgcn.ds.fmin",
            &["ptr addrspace(3)", "float", "i32", "i32", "i1"],
        ),
        (
            "nvvm-1",
            "nvptx64-nvidia-cuda",
            "<1 x float>",
            "nvvm.atomic.load.add.f32",
            &["ptr", "<1 x float>"],
        ),
    ] {
        let text = calling(triple, result, name, params);
        let error = convert(text.as_bytes(), to.parse::<Dialect>().unwrap()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert_mentions(error.message(), &[name.trim_end_matches(".f32")]);
    }
}

#[test]
fn a_constrained_operation_of_no_known_signature_is_refused() {
    let text = r#"target triple = "x86_64-unknown-linux-gnu"
        declare i1 @llvm.experimental.constrained.fcmp.f32(<2 x float>, <2 x float>, metadata, metadata)
        define i1 @f(<2 x float> %a) {
          %b = call i1 @llvm.experimental.constrained.fcmp.f32(<2 x float> %a, <2 x float> %a, metadata !"olt", metadata !"fpexcept.strict")
          ret i1 %b
        }"#;
    let error = convert(text.as_bytes(), Options::new(dialect(7)).source(dialect(9))).unwrap_err();
    assert_mentions(error.message(), &["constrained.fcmp", "no release has that signature"]);
}

#[test]
fn libnvvms_own_signature_of_an_intrinsic_is_read_again() {
    let text = calling("nvptx64-nvidia-cuda", "i32", "nvvm.match.any.sync.i64", &["i32", "i64"]);
    let old = convert(text.as_bytes(), Dialect::NVVM_2).unwrap();
    let new = convert(&old, dialect(22)).unwrap();
    assert_mentions(&printed_by(22, &new), &["call i32 @llvm.nvvm.match.any.sync.i64("]);
}

#[test]
fn a_tail_call_between_other_signatures_is_a_plain_one_for_spir() {
    let text = r#"target triple = "spir64"
        declare tailcc i32 @g(i32, i32)
        define tailcc i32 @f(i32 %a) {
          %b = musttail call tailcc i32 @g(i32 %a, i32 1)
          ret i32 %b
        }"#;
    let converted = convert(text.as_bytes(), Dialect::SPIR).unwrap();
    assert_mentions(&printed_by(14, &converted), &["= tail call spir_func i32 @g("]);
}

#[test]
fn an_instruction_on_a_type_that_no_lowering_fits_is_refused() {
    for (to, triple, instruction, cause) in [
        ("spir", "spir64", "sext i128 1 to i256", "i256"),
        ("spir", "spir64", "getelementptr [0 x i8], ptr %p, <2 x i8> undef", "[0 x i8]"),
        ("18", "x86_64", "atomicrmw elementwise add ptr %p, <4 x i2> undef monotonic", "a byte"),
    ] {
        let text = format!(
            "target triple = \"{triple}\"\ndefine void @f(ptr %p) {{\n{instruction}\nret void\n}}"
        );
        let error = convert(text.as_bytes(), to.parse::<Dialect>().unwrap()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert_mentions(error.message(), &[cause]);
    }
}

#[test]
fn a_targets_own_atomics_do_not_add_types_to_the_dialects() {
    let text = r#"target triple = "nvptx64-nvidia-cuda"
        define void @f(ptr %p) {
          atomicrmw nand ptr %p, <2 x i32> zeroinitializer monotonic
          ret void
        }"#;
    let converted = convert(text.as_bytes(), dialect(19)).unwrap();
    assert_mentions(&printed_by(19, &converted), &["cmpxchg ptr %p, i64"]);
}

#[test]
fn an_atomic_access_of_a_scalable_vector_is_refused() {
    for lane in ["ptr", "i8"] {
        let load = format!("load atomic <vscale x 2 x {lane}>, ptr %p acquire, align 1");
        let text = format!("define void @f(ptr %p) {{\n{load}\nret void\n}}");
        let error = convert(text.as_bytes(), dialect(18)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}");
        assert_mentions(error.message(), &["scalable"]);
    }
}
