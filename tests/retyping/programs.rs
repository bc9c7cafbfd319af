//! Typed programs become opaque ones.

use llvm_compat::translate::convert;

use crate::corpus::{CLANG_22_O2, Producer, RUSTC_LTO, Source};
use crate::readers::{check_all, full_run};
use crate::{converted, dialect};

#[test]
fn real_programs_behave_the_same_once_erased() {
    let clang_14 = |options| Producer { compiler: "clang-14", options };
    let mut programs = vec![
        Source::Lua.by(clang_14(&["-O0"])),
        Source::Records.by(clang_14(&["-O2", "-g"])),
        Source::Containers.by(CLANG_22_O2),
    ];
    if full_run() {
        programs.extend([Source::Sqlite.by(clang_14(&["-O0"])), Source::Threads.by(RUSTC_LTO)]);
    }
    check_all(programs.into_iter().map(|program| (program.to_string(), program)), |program| {
        let typed = match program.producer.compiler {
            "clang-14" => program.bitcode(),
            _ => convert(&program.bitcode(), dialect(14)).unwrap().into_bytes(),
        };
        converted(&typed, 17, dialect(17))?.prints(
            "-O0",
            program.linker(),
            &program.native_output(),
        )
    });
}
