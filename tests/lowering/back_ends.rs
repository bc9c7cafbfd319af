//! IR that an old release accepts, but to which its optimiser or back end gives another meaning.

use std::process::Command;

use llvm_compat::translate::{Dialect, Format, Options, Output, convert};
use llvm_compat::{ErrorKind, Result};

use crate::readers::{Subject, assemble};

const LINUX: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n";

fn to_text(text: &str, from: u32, to: u32) -> Result<Output> {
    convert(&assemble(from, text), Options::new(Dialect::llvm(to)?).format(Format::Text))
}

fn status(text: &str, release: u32) -> i32 {
    let output = convert(&assemble(22, text), Dialect::llvm(release).unwrap()).unwrap();
    let mut linker = Command::new("cc");
    linker.args(["-Wl,--no-as-needed", "-lm"]);
    Subject::new(release, &output).run("-O1", linker).unwrap().status
}

#[test]
fn quadruple_maths_calls_its_own_functions() {
    let text = "@x = global double 6.25
        define i32 @main() {
          %narrow = load volatile double, ptr @x
          %x = fpext double %narrow to fp128
          %root = call fp128 @llvm.sqrt.f128(fp128 %x)
          %rest = frem fp128 %x, %root
          %scaled = call fp128 @llvm.ldexp.f128.i32(fp128 %rest, i32 4)
          %sum = call fp128 @llvm.fma.f128(fp128 %root, fp128 %scaled, fp128 %x)
          %status = call i32 @llvm.lround.i32.f128(fp128 %sum)
          ret i32 %status
        }";
    for release in [14, 17] {
        assert_eq!(status(&format!("{LINUX}{text}"), release), 56);
    }
}

#[test]
fn half_is_rounded_after_an_intrinsic_and_inside_an_expansion() {
    let text = "@two = global half 2.0
        @terms = global <4 x half> <half 2048.0, half 1.0, half 1.0, half 1.0>
        define i32 @main() {
          %two = load volatile half, ptr @two
          %root = call half @llvm.sqrt.f16(half %two)
          %terms = load volatile <4 x half>, ptr @terms
          %sum = call half @llvm.vector.reduce.fadd.v4f16(half 0.0, <4 x half> %terms)
          %wide_root = fpext half %root to double
          %wide_sum = fpext half %sum to double
          %total = fadd double %wide_root, %wide_sum
          %wrong = fcmp one double %total, 2049.4140625
          %status = zext i1 %wrong to i32
          ret i32 %status
        }";
    assert_eq!(status(&format!("{LINUX}{text}"), 7), 0);
}

#[test]
fn a_module_without_a_target_keeps_its_sizes() {
    let text = "define i32 @main() {
          %next = getelementptr { i8, i128 }, ptr null, i32 1
          %size = ptrtoint ptr %next to i32
          ret i32 %size
        }";
    assert_eq!(status(text, 14), 32);
}

#[test]
fn what_would_mean_more_or_nothing_is_reported() -> Result<()> {
    let text = "define void @f(ptr %p) \"no-builtins\" \"zero-call-used-regs\"=\"all\" {
          %may_be_poison = load ptr, ptr %p, !nonnull !{}
          %defined = load ptr, ptr %p, !nonnull !{}, !noundef !{}
          ret void
        }";
    let output = to_text(text, 22, 7)?;
    assert_eq!(String::from_utf8_lossy(&output).matches("!nonnull").count(), 1);
    for name in ["nonnull", "no-builtin", "zero-call-used-regs"] {
        assert!(output.report().to_string().contains(name), "{}", output.report());
    }
    Ok(())
}

#[test]
fn library_calls_suit_the_target() -> Result<()> {
    let mainframe = "target triple = \"s390x-unknown-linux-gnu\"
        define double @f(double %x, i32 %n) {
          %y = call double @llvm.ldexp.f64.i32(double %x, i32 %n)
          ret double %y
        }";
    assert!(String::from_utf8_lossy(&to_text(mainframe, 22, 14)?).contains("i32 signext %n"));
    let narrow = "target triple = \"i686-unknown-linux-gnu\"
        define i128 @f(i128 %a, i128 %b) { %c = udiv i128 %a, %b ret i128 %c }";
    assert!(!String::from_utf8_lossy(&to_text(narrow, 22, 14)?).contains("udiv"));
    Ok(())
}

#[test]
fn calls_that_would_go_wrong_are_refused() {
    let funclet = "target triple = \"x86_64-pc-windows-msvc\"
        declare i32 @__CxxFrameHandler3(...)
        declare void @g()
        define void @f(double %x) personality ptr @__CxxFrameHandler3 {
          invoke void @g() to label %done unwind label %cleanup
        cleanup:
          %pad = cleanuppad within none []
          %y = call double @llvm.tan.f64(double %x)
          cleanupret from %pad unwind to caller
        done:
          ret void
        }";
    let spilled = "define void @g(void (i64, i64, i64, i64, i64, i128)* %f) {
          call void %f(i64 1, i64 2, i64 3, i64 4, i64 5, i128 6)
          ret void
        }";
    let half = "declare void @native(half) define void @g(half %x) { call void @native(half %x) ret void }";
    for (text, from, to, mention) in [
        (funclet.to_owned(), 22, 14, "funclets"),
        (format!("{LINUX}{spilled}"), 14, 22, "i128"),
        (format!("{LINUX}{half}"), 14, 22, "half"),
    ] {
        let error = to_text(&text, from, to).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsupported && error.message().contains(mention),
            "{error}"
        );
    }
}
