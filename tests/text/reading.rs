//! The parser by itself: old spellings, numbers, the range of releases, errors and limits.

use llvm_compat::ErrorKind;
use llvm_compat::translate::{Dialect, Format, LossClass, Options, convert, inspect};

use crate::readers::{Subject, assemble, check_all};
use crate::support::mentions::assert_mentions;
use crate::support::same_module::{first_difference, printed_by};

pub fn dialect(major: u32) -> Dialect {
    Dialect::llvm(major).unwrap()
}

pub fn as_text(text: &str, major: u32) -> String {
    let converted = convert(text.as_bytes(), Options::new(dialect(major)).format(Format::Text));
    String::from_utf8(converted.unwrap_or_else(|error| panic!("{error}")).into_bytes()).unwrap()
}

#[test]
fn text_of_llvm_3_2_runs_on_later_releases() {
    check_all([7, 14, 22].map(|release| (release.to_string(), release)), |release| {
        let converted = convert(include_bytes!("inputs/llvm-3.2.ll"), dialect(release)).unwrap();
        let lost = converted.report().losses().iter().find(|it| it.class() == LossClass::DebugInfo);
        assert_eq!(lost.unwrap().kind(), "debug info in a form from before LLVM 4");
        let linker = std::process::Command::new("cc");
        Subject::new(release, &converted).prints("-O2", linker, "7 12 1 5\n")
    });
}

#[test]
fn a_pointer_to_a_function_before_a_callee_is_told_by_what_follows() {
    let caller = |call: &str| format!("define void @f() {{\n  {call}\n  ret void\n}}\n");
    let old = caller("call i32 (i32)* @g(i32 1)") + "declare i32 @g(i32)";
    assert_mentions(&as_text(&old, 14), &["call i32 @g(i32 1)"]);
    let new = caller("call i32 (...)* @g(i32 1)") + "declare i32 (...)* @g(i32)";
    assert_mentions(
        &as_text(&new, 14),
        &["call i32 (...)* @g(i32 1)", "declare i32 (...)* @g(i32)"],
    );
}

#[test]
fn mixed_text_keeps_the_pointees_that_it_has() {
    let text = "%Qubit = type opaque\n%pair = type { float*, ptr }\n@p = external global %pair
        declare void @h(%Qubit*, ptr)
        declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, ptr, i64, i1)
        define void @f(ptr %a, i32* %b) {
          call void @llvm.memcpy.p0i8.p0i8.i64(ptr %a, i8* %b, i64 4, i1 false)
          ret void
        }";
    assert_mentions(&as_text(text, 14), &["@h(%Qubit*, i8*)", "{ float*, i8* }", "i32* %b)"]);
    assert_mentions(&as_text(text, 22), &["@h(ptr, ptr)", "@llvm.memcpy.p0.p0.i64("]);
}

#[test]
fn a_call_declares_an_intrinsic_and_gives_it_its_suffixes() {
    let text = "define i64 @f(i32 %a, i64 %b) {
          %c = call i32 @llvm.smax(i32 %a, i32 1)
          %d = call i64 @llvm.smax(i64 %b, i64 2)
          %e = call i64 @llvm.smax.i64(i64 %d, i64 3)
          ret i64 %e
        }";
    let written = as_text(text, 14);
    assert_mentions(&written, &["declare i32 @llvm.smax.i32(", "declare i64 @llvm.smax.i64("]);
    assert_eq!(written.matches("declare").count(), 2);
    Subject::new(14, written.as_bytes()).verify().unwrap();
}

#[test]
fn use_list_orders_and_summaries_leave_the_code_as_it_is() {
    let module = "@g = global i32 0\n@p = global ptr @g\n@q = global ptr @g
        define i32 @f(i32 %a) {\nentry:\n  %b = add i32 %a, 1\n  %c = add i32 %a, %b\n  ret i32 %c\n";
    let whole = format!(
        "{module}  uselistorder i32 %a, {{ 1, 0 }}\n}}\nuselistorder ptr @g, {{ 1, 0 }}
        ^0 = module: (path: \"a.o\", hash: (0, 0, 0, 0, 0))\n^1 = blockcount: 1 /* the end */"
    );
    assert!(as_text(&whole, 22).starts_with(&as_text(&format!("{module}}}"), 22)));
}

/// Each number has the bits that LLVM 23 gives it, which rounds decimals for every type.
#[test]
fn numbers_are_read_as_llvm_reads_them() {
    let mut random = fastrand::Rng::with_seed(15);
    let mut lines = Vec::new();
    let powers = [
        ("half", 4),
        ("bfloat", 37),
        ("float", 37),
        ("double", 307),
        ("x86_fp80", 4930),
        ("fp128", 4930),
        ("ppc_fp128", 280),
    ];
    for (ty, power) in powers {
        for special in
            ["+inf", "-inf", "-qnan", "+nan(0x3)", "-snan(0x1)", "-0.0", "0x1.8p+1", "-0x0.cp-3"]
        {
            // LLVM loses the payload there.
            if ty != "ppc_fp128" || !special.contains('(') {
                lines.push(format!("{ty} {special}"));
            }
        }
        for _ in 0..60 {
            let (sign, digits) =
                (["", "-"][random.usize(..2)], random.u128(..) >> random.u32(..128));
            let exponent = random.i32(-power - 2..power);
            lines.push(format!("{ty} {sign}{}.{digits}e{exponent:+}", random.u8(1..10)));
        }
    }
    // Halfway cases, bit patterns, and integers.
    lines.extend(
        [
            "half 2049.0",
            "half 2051.0",
            "half 2049.000000000000000000000000000000000000000001",
            "half 0x3FF8000000000000",
            "half 0xH3C01",
            "bfloat 0xR3F81",
            "float 0x36A0000000000000",
            "float 0x7FF0000020000000",
            "float f0x3FB8AA3B",
            "x86_fp80 0xK3FFF8000000000000001",
            "fp128 0xL00000000000000013FFF000000000000",
            "ppc_fp128 0xM3FF00000000000000000000000000001",
            "i64 18446744073709551615",
            "i64 -9223372036854775808",
            "i16 s0x8001",
            "i32 u0xFFFF",
            "i200 -340282366920938463463374607431768211456",
            "i129 u0x1000000000000000000000000000000FF",
        ]
        .map(String::from),
    );
    let globals: String =
        lines.iter().enumerate().map(|(at, it)| format!("@g{at} = global {it}\n")).collect();
    let text = format!("target triple = \"x86_64-unknown-linux-gnu\"\n{globals}");
    let [ours, theirs] =
        [convert(text.as_bytes(), dialect(23)).unwrap().into_bytes(), assemble(23, &text)].map(
            |bitcode| {
                let listing = printed_by(22, &convert(&bitcode, dialect(22)).unwrap());
                listing.lines().filter(|line| line.starts_with('@')).collect::<Vec<_>>().join("\n")
            },
        );
    assert_eq!(ours.lines().count(), lines.len());
    first_difference(&ours, &theirs).unwrap_or_else(|problem| panic!("{problem}"));
}

#[test]
fn the_range_of_releases_follows_from_the_constructs_and_the_layout() {
    let layout = |wide: &str| {
        format!(
            "target triple = \"x86_64-unknown-linux-gnu\"\ndeclare void @f(ptr)
            target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64{wide}-f80:128-n8:16:32:64-S128\"\n"
        )
    };
    let ident = "!llvm.ident = !{!0}\n!0 = !{!\"clang version 19.1.7\"}";
    for (text, range) in [
        ("@g = global i32 0", "3.2 to 23"),
        ("define i32 @f(i32* %p) {\n %x = load i32* %p\n ret i32 %x\n}", "3.2 to 3.6"),
        ("declare void @f(i8* byval(i8))", "9 to 16"),
        ("declare void @f(ptr nocapture) memory(none)", "16 to 20"),
        ("declare void @llvm.lifetime.start.p0(ptr)", "22 to 23"),
        ("declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i32, i1)", "3.2 to 6"),
        ("@g = global float f0x3FB8AA3B", "23 to 23"),
        ("!0 = distinct !DISubprogram(retainedNodes: !{!DIBasicType()})", "23 to 23"),
        (
            "define void @f() {\n callbr void asm \"\", \"X\"(ptr blockaddress(@f, %b)) to label %a [label %b]
            a: ret void\nb: ret void\n}",
            "14 to 14",
        ),
        // People write typed pointers for any release.
        ("declare void @f(i8* captures(none))", "21 to 23"),
        (&layout(""), "15 to 17"),
        (&layout("-i128:128"), "18 to 23"),
        (&(layout("-i128:128") + ident), "19 to 19"),
        (&(layout("") + ident), "15 to 17"),
    ] {
        let (oldest, newest) = inspect(text.as_bytes()).unwrap().text_releases().unwrap();
        assert_eq!(format!("{oldest} to {newest}"), range, "{text}");
    }
}

#[test]
fn the_release_decides_where_a_wide_field_lies() {
    let text = b"target triple = \"x86_64-unknown-linux-gnu\"
        define i32 @main() {
          %field = getelementptr { i8, i128 }, ptr null, i32 0, i32 1
          %offset = ptrtoint ptr %field to i32
          ret i32 %offset
        }";
    for (named, offset) in [(None, 16), (Some(17), 8), (Some(18), 16)] {
        for release in [14, 22] {
            let options = named
                .map(dialect)
                .into_iter()
                .fold(Options::new(dialect(release)), Options::source);
            let output = convert(text, options).unwrap();
            assert_eq!(output.report().warnings().len(), usize::from(named.is_none()));
            let ran = Subject::new(release, &output).run("-O0", std::process::Command::new("cc"));
            assert_eq!(ran.unwrap().status, offset, "from {named:?} on {release}");
        }
    }
}

#[test]
fn an_ambiguity_is_no_refusal() {
    // LLVM 17 changed which registers the convention restores.
    let text = include_bytes!("../cases/behaviour/preserving-stack-arguments.ll");
    let named = convert(text, Options::new(dialect(14)).source(dialect(22)));
    assert_eq!(named.unwrap_err().kind(), ErrorKind::Unsupported);
    let output = convert(text, dialect(14)).unwrap();
    assert_mentions(&output.report().warnings()[0], &["`preserve_mostcc`", "read as 14's"]);
    Subject::new(14, &output).verify().unwrap();
}

#[test]
fn what_llvm_lets_pass_is_warned_of() {
    let output = convert(b"declare void @f() #3", dialect(14)).unwrap();
    assert_eq!(
        output.report().warnings(),
        ["<input>:1:19: the attribute group `#3` is not defined"]
    );
    let output = convert(b"declare noundef i8 @f()", Options::new(dialect(14)).source(dialect(7)));
    assert_mentions(&output.unwrap().report().warnings()[0], &["LLVM 7", "noundef came with 11"]);
}

#[test]
fn an_error_points_at_its_cause() {
    let body = |lines: &str| format!("define i32 @f(i32 %a) {{\n{lines}\n}}");
    // `§` marks the place.
    for (text, message) in [
        (body("ret i32 §%b"), "`%b` is not defined"),
        (body("br label §%next"), "`%next` is not defined"),
        (body("%b = call i32 §@g()\nret i32 %b"), "`@g` is not defined"),
        (body("ret i32 0, !dbg §!7"), "`!7` is not defined"),
        (body("%b = alloca §%T\nret i32 0"), "`%T` is not defined"),
        (body("§%a = add i32 1, 2\nret i32 %a"), "`%a` is defined twice"),
        (body("x:\nbr label %x\n§x:\nret i32 0"), "`x:` is defined twice"),
        (body("ret i64 §%a"), "expected the type `i64`, but `%a` has `i32`"),
        (
            body("ret i32 §%b\nx:\n%b = add i8 1, 1\nret i32 0"),
            "expected the type `i32`, but `%b` has `i8`",
        ),
        (body("\t%b = add i32 %a §1"), "expected `,`, but found `1`"),
        (body("%b = add i32 %a, 1\n§x:"), "expected a terminator"),
        (body("%b = §and nsw i32 %a, 1"), "`and` cannot have these flags"),
        (body("%b = load i32, ptr null, align §3"), "a power of two"),
        (
            body("§%b = add i32 %c, 1\n%c = add i32 1, 1\nret i32 %b"),
            "%c does not dominate this use",
        ),
        (body("§ret i8 0"), "do not fit `ret`"),
        ("@g = global i32 0\r\n§@g = global i32 1".into(), "`@g` is defined twice"),
        ("!0 = !{}\n§!0 = !{}".into(), "`!0` is defined twice"),
        ("%T = type {}\n§%T = type {}".into(), "`%T` is defined twice"),
        ("%A = type {i8}\n§%T = type {%T}\n%Z = type {}".into(), "`%T` holds itself"),
        ("@g = external global [2 x %T]\n§%T = type {[2 x %T]}".into(), "`%T` holds itself"),
        ("%A = type {%B}\n§%B = type {{i8, %A}}\n".into(), "`%B` holds itself"),
        ("@g = global i32 0, comdat(§$c)".into(), "this comdat is not defined"),
        (
            "@g = global ptr blockaddress(@f, §%b)\n".to_owned() + &body("ret i32 0"),
            "`%b` is not defined",
        ),
        ("@g = global [2 x i32] §[i32 1]".into(), "expected 2 members"),
        ("@g = global [2 x i8] §c\"abc\"".into(), "the string is `[3 x i8]`"),
        ("@g = global float §0x3FB999999999999A".into(), "is no value of `float`"),
        ("@g = global float §1".into(), "expected a value of the type `float`"),
        ("source_filename = §\"a.c".into(), "a string with no closing quote"),
        ("!0 = !DIFile(§name: \"a\")".into(), "expected a field of `!DIFile`"),
        ("define void @f() {§\n".into(), "but found the end of the file"),
    ] {
        let (before, after) = text.split_once('§').unwrap();
        let (line, start) = (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap());
        let options = Options::new(dialect(22)).input_name("dir/a b.ll");
        let error = convert(format!("{before}{after}").as_bytes(), options).unwrap_err();
        let [first, shown, caret] = error.message().lines().collect::<Vec<_>>()[..] else {
            panic!("{error}");
        };
        assert_eq!(error.kind(), ErrorKind::Parse);
        assert!(first.starts_with(&format!("dir/a b.ll:{line}:{}: ", start.len() + 1)), "{error}");
        assert_mentions(first, &[message]);
        assert_eq!(shown, start.to_owned() + after.lines().next().unwrap_or_default());
        assert_eq!(caret, start.replace(|it| it != '\t', " ") + "^");
    }
}

#[test]
fn text_from_a_later_release_is_said_to_be_that() {
    let error = convert(b"declare void @f() new\n!0 = !{!\"clang version 99.1.0\"}", dialect(22));
    assert_mentions(error.unwrap_err().message(), &["<input>:1:19: ", "from LLVM 99"]);
}

/// A test's thread has the 2 MiB of stack that Rust gives any thread.
#[test]
fn nesting_has_a_limit_that_fits_the_stack() {
    let nested = |depth: usize| {
        let around =
            |start: &str, inner: &str, end: &str| start.repeat(depth) + inner + &end.repeat(depth);
        [
            format!("@g = external global {}", around("[1 x ", "i8", "]")),
            format!("@g = external global {}", around("{", "i8", "}")),
            format!("@g = global {}", around("ptr getelementptr (i8, ", "ptr @g", ", i8 1)")),
            format!("!n = !{{{}}}", around("!{", "", "}")),
            format!("!0 = !{{{}}}", around("!DINamespace(scope: ", "null", ")")),
            format!("@g = external global i8{}", around("", "", "*")),
        ]
    };
    for text in nested(1020) {
        convert(text.as_bytes(), dialect(22)).unwrap_or_else(|error| panic!("{error}"));
    }
    for text in nested(200_000) {
        let error = convert(text.as_bytes(), dialect(22)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}");
        assert!(error.message().contains("1024 levels") && error.message().len() < 1000, "{error}");
    }
}

#[test]
fn a_few_bytes_cannot_ask_for_much() {
    let many =
        |line: &str| (0..2000).map(|at| format!("@g{at} = global {line}\n")).collect::<String>();
    for text in [
        many("<65536 x i32> splat (i32 1)"),
        many("i8388608 -1"),
        format!("@g = global i64 {}", "9".repeat(4_000_000)),
        "@g = global [4000000000 x i32] insertvalue ([4000000000 x i32] undef, i32 1, 0)".into(),
    ] {
        let error = convert(text.as_bytes(), dialect(22)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}");
    }
}

#[test]
fn synchronisation_scopes_have_llvms_limit() {
    // The scopes of the system and of a single thread count too.
    let fences = |scopes: usize| {
        let lines: String =
            (2..scopes).map(|at| format!("fence syncscope(\"s{at}\") acquire\n")).collect();
        format!("define void @f() {{\n{lines}ret void\n}}")
    };
    let converted = convert(fences(256).as_bytes(), dialect(14)).unwrap();
    assert_mentions(&printed_by(14, &converted), &["syncscope(\"s2\")", "syncscope(\"s255\")"]);
    let error = convert(fences(257).as_bytes(), dialect(14)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}");
    assert_mentions(error.message(), &["256 synchronisation scopes"]);
}

#[test]
fn a_flag_rules_out_only_the_releases_that_lack_it() {
    let oldest = |line: &str| {
        let text = format!("define void @f(i32 %x, float %y) {{\n  %r = {line}\n  ret void\n}}");
        inspect(text.as_bytes()).unwrap().text_releases().unwrap().0.llvm_major()
    };
    for line in ["add nsw i32 %x, 1", "udiv exact i32 %x, 3", "fadd nnan float %y, %y"] {
        assert!(oldest(line) < 5, "{line}");
    }
    assert_eq!(oldest("or disjoint i32 %x, 1"), 18);
}

#[test]
fn a_malformed_data_layout_is_refused() {
    for layout in ["bogus", "e-m:q", "e-i64:64-"] {
        let text = format!("target datalayout = \"{layout}\"");
        let error = convert(text.as_bytes(), dialect(14)).unwrap_err();
        assert_mentions(error.message(), &["data layout"]);
    }
}

#[test]
fn an_empty_constraint_is_the_inputs_fault() {
    let text = r#"define void @f(i8* %p) { call void asm "", ",*m"(i8* %p) ret void }"#;
    let error = convert(text.as_bytes(), dialect(14)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Parse);
    assert_mentions(error.message(), &["empty constraint"]);
}
