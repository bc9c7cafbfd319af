//! Hints are dropped and counted, and what has an older spelling gets it.

use std::process::Command;

use llvm_compat::translate::{Dialect, Options, convert};
use llvm_compat::{ErrorKind, Pointers};

use crate::readers::{Subject, assemble, check_all, host_modes, installed_releases, releases};
use crate::support::{project_path, succeed, tool};

const HINTS: &str = r#"
target triple = "x86_64-unknown-linux-gnu"

define noundef i64 @hinted(ptr noundef captures(none) %p, i32 range(i32 0, 9) %n) #0 {
  %field = getelementptr inbounds nuw i8, ptr %p, i64 4
  %loaded = load i32, ptr %field, !noundef !{}, !mine !{}
  %joined = or disjoint i32 %loaded, %n
  %small = icmp samesign ult i32 %joined, 9
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8) ]
  br i1 %small, label %yes, label %no, !prof !{!"branch_weights", !"expected", i32 9, i32 1}
yes:
  %wide = zext nneg i32 %joined to i64
  ret i64 %wide
no:
  ret i64 poison
}

attributes #0 = { memory(argmem: read) uwtable(sync) null_pointer_is_valid "frame-pointer"="all"
  "target-cpu"="x86-64-v3" "target-features"="+avx2,+cx8,+crc32" "probe-stack"="inline-asm" }

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"PIC Level", i32 2}
"#;

fn options(release: u32) -> Options {
    Dialect::llvm(release).unwrap().into()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn the_report_counts_each_kind_of_hint() {
    let output = convert(&assemble(22, HINTS), options(7)).unwrap();
    let losses: Vec<_> =
        output.report().losses().iter().map(|loss| (loss.kind(), loss.count())).collect();
    let expected = [
        ("attribute `noundef`", 2),
        ("attribute `probe-stack`", 1),
        ("attribute `range`", 1),
        ("attribute `target-cpu`", 1),
        ("flag `disjoint`", 1),
        ("flag `nneg`", 1),
        ("flag `nuw`", 1),
        ("flag `samesign`", 1),
        ("metadata `noundef`", 1),
        ("operand bundles of `llvm.assume`", 1),
        ("part of the attribute `target-features`", 1),
        ("the origin of branch weights", 1),
    ];
    assert_eq!(losses, expected);
}

#[test]
fn a_loss_can_be_denied_and_the_own_release_has_none() {
    let bitcode = assemble(22, HINTS);
    assert_eq!(convert(&bitcode, options(19).deny_loss(true)).unwrap_err().kind(), ErrorKind::Loss);
    assert!(convert(&bitcode, options(22).deny_loss(true)).unwrap().report().is_empty());
}

#[test]
fn old_spellings_say_the_same() {
    let text = Subject::converted(7, &assemble(22, HINTS)).unwrap().disassemble().unwrap();
    assert_has(
        &text,
        &[
            "nocapture %p",
            "argmemonly readonly uwtable",
            "getelementptr inbounds",
            "ret i64 undef",
            "!mine",
        ],
    );
    assert_has(&text, &[r#""no-frame-pointer-elim"="true""#, r#""null-pointer-is-valid"="true""#]);
    assert_has(
        &text,
        &[r#""target-cpu"="haswell" "target-features"="+avx2""#, r#"i32 7, !"PIC Level""#],
    );
    assert_has(&text, &[r#"!{!"branch_weights", i32 9, i32 1}"#]);
}

#[test]
fn no_llc_warns() {
    let bitcode = assemble(22, HINTS);
    let releases = installed_releases().into_iter().filter(|&release| release >= 7);
    check_all(releases.map(|release| (release.to_string(), release)), |release| {
        let subject = Subject::converted(release, &bitcode)?;
        subject.verify().and_then(|()| subject.compile("-O2").map(drop))
    });
}

/// Were `freeze` simply removed, the optimiser would fold the comparison to `undef` or `false`.
#[test]
fn a_frozen_value_survives_an_old_optimiser() {
    let text = "define i32 @main() {
        %slot = alloca i32
        %unset = load i32, ptr %slot
        %frozen = freeze i32 %unset
        %odd = or i32 %frozen, 1
        %even = and i32 %frozen, -2
        %one = sub i32 %odd, %even
        ret i32 %one
    }";
    let subject = Subject::converted(7, &assemble(22, text)).unwrap();
    let optimised = succeed(subject.tool("opt").args(["-O2", "-o", "-"])).stdout;
    assert_eq!(Subject::new(7, &optimised).run("-O2", Command::new("cc")).unwrap().status, 1);
}

/// Passing null for `nonnull` is harmless while the callee ignores it.
#[test]
fn a_test_for_null_survives_an_old_optimiser() {
    let text = "@nothing = global ptr null
    declare i32 @getpid(ptr)
    define i32 @main() {
        %p = load ptr, ptr @nothing
        call i32 @getpid(ptr nonnull %p)
        %is_null = icmp eq ptr %p, null
        %status = zext i1 %is_null to i32
        ret i32 %status
    }";
    check_all(releases().into_iter().map(|release| (release.to_string(), release)), |release| {
        let subject = Subject::converted(release, &assemble(22, text))?;
        let optimised = succeed(subject.tool("opt").args(["-O2", "-o", "-"])).stdout;
        let status = Subject::new(release, &optimised).run("-O2", Command::new("cc"))?.status;
        (status == 1).then_some(()).ok_or_else(|| "the test for null is gone".to_owned())
    });
}

#[test]
fn a_label_of_asm_goto_is_reached_in_both_forms() {
    let text = r#"target triple = "x86_64-unknown-linux-gnu"
    define i32 @main() {
        callbr void asm sideeffect "jmp ${1:l}", "r,!i,~{flags}"(i32 0) to label %on [label %away]
    on: ret i32 1
    away: ret i32 2
    }"#;
    let (new, old) = (assemble(22, text), convert(&assemble(22, text), options(14)).unwrap());
    for (bitcode, release) in [(&new[..], 11), (&new, 14), (&new, 15), (&old, 17)] {
        let outcome = Subject::converted(release, bitcode).unwrap().run("-O2", Command::new("cc"));
        assert_eq!(outcome.unwrap().status, 2, "on {release}");
    }
}

/// Fifty million calls deep, they would overflow the stack.
#[test]
fn guaranteed_tail_calls_stay_so() {
    let program = |convention: &str, more: &str| {
        let text = format!(
            "define {convention} i32 @count(ptr align 8 %p, i32 %left) {{
                %done = icmp eq i32 %left, 0
                br i1 %done, label %end, label %again
            end: ret i32 7
            again:
                %less = sub i32 %left, 1
                %r = musttail call {convention} i32 @pass(ptr align 4 %p, i32 %less{more})
                ret i32 %r
            }}
            define {convention} i32 @pass(ptr %p, i32 %left{more_parameters}) {{
                %r = musttail call {convention} i32 @count(ptr %p, i32 %left)
                ret i32 %r
            }}
            define i32 @main() {{
                %r = call {convention} i32 @count(ptr null, i32 50000000)
                ret i32 %r
            }}",
            more_parameters = more.trim_end_matches('0')
        );
        assemble(22, &text)
    };
    let (plain, longer) = (program("ccc", ""), program("tailcc", ", i64 0"));
    for (bitcode, release) in [(&plain, 5), (&plain, 7), (&plain, 11), (&longer, 11), (&longer, 14)]
    {
        for level in ["-O0", "-O2"] {
            let outcome =
                Subject::converted(release, bitcode).unwrap().run(level, Command::new("cc"));
            assert_eq!(outcome.unwrap().status, 7, "on {release} at {level}");
        }
    }
}

/// Analysis tools find their markers by these calls.
#[test]
fn annotations_stay() {
    let text = r#"@note = constant [5 x i8] c"note\00"
    define i32 @marked(ptr %p) {
        call void @llvm.var.annotation(ptr %p, ptr @note, ptr @note, i32 1, ptr @note)
        %q = call ptr @llvm.ptr.annotation(ptr %p, ptr @note, ptr @note, i32 2, ptr null)
        %v = load i32, ptr %q
        %w = call i32 @llvm.annotation(i32 %v, ptr @note, ptr @note, i32 3)
        ret i32 %w
    }"#;
    let bitcode = assemble(22, text);
    check_all(
        host_modes()
            .into_iter()
            .chain([5, 11].map(|old| (old, Pointers::Typed)))
            .map(|mode| (format!("{mode:?}"), mode)),
        |(release, pointers)| {
            let subject = Subject::converted_with(release, pointers, &bitcode)?;
            let text = subject.compile("-O0").and_then(|_| subject.disassemble())?;
            let calls =
                text.lines().filter(|line| line.contains("call ") && line.contains("annotation"));
            (calls.count() == 3).then_some(()).ok_or_else(|| text.clone())
        },
    );
    let report = convert(&bitcode, options(11)).unwrap().report().to_string();
    assert_has(&report, &["the arguments of an annotation"]);
}

#[test]
fn stripping_debug_info_is_no_loss() {
    let source = project_path("tests/programs/sources/records.c");
    let mut clang = tool("clang-22", "clang");
    let bitcode =
        succeed(clang.args(["-O2", "-g", "-c", "-emit-llvm", "-o", "-"]).arg(source)).stdout;
    let output = convert(&bitcode, options(22).strip_debug(true).deny_loss(true)).unwrap();
    let subject = Subject::new(22, &output);
    subject.verify().unwrap();
    let text = subject.disassemble().unwrap();
    assert!(text.contains("!llvm.loop") && !text.contains("!DI") && !text.contains("dbg"));
}
