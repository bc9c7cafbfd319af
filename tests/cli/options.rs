//! Each option of `convert` reaches the translator, and a real reader accepts the result.

use crate::mentions::assert_mentions;
use crate::scratch::{ANSWER, ANSWER_STATUS, Scratch, assert_fails};
use crate::support::succeed;

const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";

#[test]
fn the_format_follows_emit_then_the_extension_then_the_dialect() {
    let scratch = Scratch::with_answer();
    let cases = [
        ("7", "a.bc", "", true),
        ("7", "b.ll", "", false),
        ("7", "c.LL", "", false),
        ("7", "d", "", true),
        ("7", "e.bc", "--emit ll", false),
        ("7", "f.ll", "--emit bc", true),
        ("3.8", "g", "", false),
    ];
    for (dialect, name, emit, is_bitcode) in cases {
        scratch.bytes_from(&format!("convert in.bc --to {dialect} -o {name} {emit}"));
        assert_eq!(scratch.read(name).starts_with(BITCODE_MAGIC), is_bitcode, "{name}");
        assert_eq!(scratch.status_on(&format!("llvm-{dialect}"), name), ANSWER_STATUS, "{name}");
    }
    assert_fails(&mut scratch.command("convert in.bc --to 3.8 -o h.bc"), 1, &["--emit ll"]);
}

#[test]
fn a_printed_version_names_a_dialect() {
    let scratch = Scratch::with_answer();
    for (version, dialect) in [("14.0.6", "14"), ("7.0", "7"), ("3.8.1", "3.8")] {
        let [by_version, by_name] =
            [version, dialect].map(|to| scratch.bytes_from(&format!("convert in.bc --to {to}")));
        assert_eq!(by_version, by_name, "{version}");
    }
}

#[test]
fn a_vendors_intrinsics_pass_by_prefix() {
    let scratch = Scratch::new();
    let text = "declare void @llvm.aie2.lock()\ndeclare void @llvm.fpga.wait()\n\
        define void @f() {\n call void @llvm.aie2.lock()\n call void @llvm.fpga.wait()\n ret void\n}";
    scratch.assemble("llvm-22", text, "in.bc");
    let one = "convert in.bc --to 7 -o out.bc --vendor-intrinsics llvm.aie2.";
    assert_fails(&mut scratch.command(one), 1, &["llvm.fpga.wait", "--vendor-intrinsics"]);
    scratch.bytes_from(&format!("{one} --vendor-intrinsics fpga."));
    let calls = ["call void @llvm.aie2.lock()", "call void @llvm.fpga.wait()"];
    assert_mentions(&scratch.as_read_by("llvm-7", "out.bc"), &calls);
}

#[test]
fn pointers_can_be_chosen_where_the_dialect_has_both() {
    let scratch = Scratch::with_answer();
    for (option, signature) in [("", "* %p)"), ("--pointers opaque", "@sum(ptr %p)")] {
        scratch.bytes_from(&format!("convert in.bc --to 15 -o out.bc {option}"));
        assert_mentions(&scratch.as_read_by("llvm-15", "out.bc"), &[signature]);
    }
    let mut impossible = scratch.command("convert in.bc --to 17 --pointers typed");
    assert_fails(&mut impossible, 1, &["no typed pointers", "16"]);
}

#[test]
fn signatures_come_from_a_typed_file() {
    let scratch = Scratch::new();
    scratch.assemble(
        "llvm-22",
        "declare void @h(ptr)\ndefine void @f(ptr %q) {\n call void @h(ptr %q)\n ret void\n}",
        "in.bc",
    );
    scratch.assemble("llvm-14", "%Qubit = type opaque\ndeclare void @h(%Qubit*)", "typed.bc");
    scratch.bytes_from("convert in.bc --to 14 --signatures typed.bc -o out.bc");
    assert_mentions(&scratch.as_read_by("llvm-14", "out.bc"), &["declare void @h(%Qubit*)"]);

    scratch.write("empty.bc", "");
    for (name, cause) in
        [("gone.bc", "gone.bc: No such file"), ("empty.bc", "empty.bc: "), ("in.bc", "opaque")]
    {
        assert_fails(scratch.command("convert in.bc --to 14 --signatures").arg(name), 1, &[cause]);
    }
}

#[test]
fn dropped_hints_are_summed_up_unless_quiet_and_refused_on_request() {
    let scratch = Scratch::new();
    scratch.assemble("llvm-22", &ANSWER.replace("%pair* %p) {", "%pair* noundef %p) {"), "in.bc");
    let errors = |options| {
        let result = succeed(&mut scratch.command(&format!("convert in.bc -o out.bc {options}")));
        String::from_utf8(result.stderr).unwrap()
    };
    assert_eq!(
        errors("--to 7 --deny hardening,debug-info"),
        "llvm-compat: in.bc: dropped 1 hint that dialect 7 lacks (see --verbose)\n"
    );
    assert_mentions(
        &errors("--to 7 --verbose"),
        &["in.bc: dropped hints that dialect 7 lacks:\n  ", "noundef", "(1)"],
    );
    assert_eq!(errors("--to 7 --quiet"), "");
    assert_eq!(errors("--to 14 --deny-loss"), "");
    assert_fails(&mut scratch.command("convert in.bc --to 7 --deny-loss --quiet"), 1, &["noundef"]);
}

#[test]
fn lost_hardening_stands_out_and_can_be_denied_alone() {
    let scratch = Scratch::new();
    scratch.assemble("llvm-22", "define void @f(i8 noundef) shadowcallstack { ret void }", "in.bc");
    let result = succeed(&mut scratch.command("convert in.bc --to 5 -o out.bc --deny debug-info"));
    assert_mentions(
        &String::from_utf8(result.stderr).unwrap(),
        &["warning: in.bc: hardening is lost in dialect 5:\n  attribute `shadowcallstack` (1)\n"],
    );
    let denied = "dialect 5 would lose: attribute `shadowcallstack` (1)\n";
    assert_fails(&mut scratch.command("convert in.bc --to 5 --deny hardening"), 1, &[denied]);
    assert_fails(&mut scratch.command("convert in.bc --to 5 --deny all"), 2, &["instrumentation"]);
}

#[test]
fn debug_info_stays_unless_stripped() {
    let scratch = Scratch::new();
    scratch.write("f.c", "int twice(int x) { return 2 * x; }");
    succeed(&mut scratch.tool("clang-22", "clang", "-g -c -emit-llvm f.c -o in.bc"));
    for (option, stays) in [("", true), ("--strip-debug", false)] {
        scratch.bytes_from(&format!("convert in.bc --to 7 -o out.bc {option}"));
        assert_eq!(scratch.as_read_by("llvm-7", "out.bc").contains("DILocalVariable"), stays);
    }
}
