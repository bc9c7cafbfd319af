//! Real programs are valid, keep their debug info, and stay valid after each pass.

use llvm_compat::ErrorKind;
use llvm_compat::translate::Dialect;
use llvm_compat::translate::internals::{self, convert_checked, print_after};

use crate::support::corpus::{self, CLANG_22_O2_G, Producer, RUSTC_LTO, Source};
use crate::support::mentions::assert_mentions;
use crate::support::readers::{assemble, check_all, full_run};

#[test]
fn real_programs_are_valid_after_each_pass() {
    let clang_14 = Producer { compiler: "clang-14", options: &["-O2", "-g"] };
    let clang_23 = Producer { compiler: "clang-23", options: &["-O2", "-g"] };
    let mut programs =
        corpus::from_every_clang([Source::Classes, Source::Records, Source::Extensions]);
    programs.extend([
        Source::Containers.by(CLANG_22_O2_G),
        Source::Records.by(clang_14),
        Source::Classes.by(clang_23),
    ]);
    let mut dialects = vec!["3.2", "5", "7", "14", "22"];
    if full_run() {
        programs.extend(corpus::large_programs().into_iter().chain(corpus::small_programs()));
        programs.extend([
            Source::Containers.by(clang_14),
            Source::Containers.by(clang_23),
            Source::Threads.by(RUSTC_LTO),
        ]);
        dialects.extend(["3.8", "11", "17", "19"]);
    }
    check_all(programs.into_iter().map(|program| (program.to_string(), program)), |program| {
        let bitcode = program.bitcode();
        let report = internals::verify(&bitcode).map_err(|error| error.to_string())?;
        if !report.is_empty() {
            return Err(report.to_string());
        }
        for dialect in &dialects {
            match convert_checked(&bitcode, dialect.parse::<Dialect>().unwrap()) {
                Err(error) if error.kind() != ErrorKind::Unsupported => {
                    return Err(format!("for {dialect}: {error}"));
                }
                _ => {}
            }
        }
        Ok(())
    });
}

#[test]
fn the_module_can_be_printed_after_any_pass() {
    let bitcode = assemble(
        22,
        "define i32 @f(ptr %p) {\n%x = load i32, ptr %p\n%y = call i32 @llvm.smax.i32(i32 %x, i32 0)\nret i32 %y\n}",
    );
    let after = |pass| print_after(&bitcode, Dialect::llvm(7).unwrap(), pass);
    assert_mentions(&after("input").unwrap(), &["@f(ptr %p)", "llvm.smax"]);
    assert_mentions(&after("lower").unwrap(), &["@f(ptr %p)", "%y = select"]);
    assert_mentions(&after("retype").unwrap(), &["@f(i32* %p)"]);
    assert_mentions(
        after("spir-widths").unwrap_err().message(),
        &["no pass `spir-widths` ran", "layout, warnings, debug-info"],
    );
}
