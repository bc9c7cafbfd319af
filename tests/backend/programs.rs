//! Real programs from newer compilers, through the host's optimiser and code generator.

use llvm_compat::{OptLevel, Result, Target, TargetOptions};

use crate::corpus::{CLANG_22_O2, CLANG_22_O2_G, CLANG_23_O2, Producer, RUSTC_LTO, Source};
use crate::support::{stdout, succeed};
use crate::{is_full_run, machine, modes, parse};

#[test]
fn optimised_programs_print_what_their_native_builds_do() -> Result<()> {
    const FOR_AARCH64: Producer =
        Producer { compiler: "clang-22", options: &["-O2", "-g", "--target=aarch64-linux-gnu"] };
    let is_emulated = machine::is_emulated();
    let mut programs =
        vec![Source::Records.by(if is_emulated { FOR_AARCH64 } else { CLANG_22_O2_G })];
    if is_full_run() {
        programs.extend([Source::Containers.by(CLANG_22_O2_G), Source::Lua.by(CLANG_22_O2)]);
        programs.extend((1..=5).map(|seed| Source::Csmith(seed).by(CLANG_23_O2)));
        programs.push(Source::Threads.by(RUSTC_LTO));
    }
    let folder = tempfile::tempdir().unwrap();
    let (object, executable) = (folder.path().join("program.o"), folder.path().join("program"));
    let options = TargetOptions::new().opt_level(OptLevel::O1);
    let target = Target::with_options(&Target::host_triple(), &options)?;
    for (program, pointers) in programs.into_iter().flat_map(|p| modes().map(move |m| (p, m))) {
        eprintln!("{program} with {pointers} pointers");
        let mut module = parse(program.bitcode(), pointers);
        module.optimize(&target, OptLevel::O3)?;
        std::fs::write(&object, module.emit_object(&target)?).unwrap();
        let mut linker = if is_emulated { machine::linker() } else { program.linker() };
        succeed(linker.arg(&object).arg("-o").arg(&executable));
        assert_eq!(stdout(&mut machine::command(&executable)), program.native_output());
    }
    Ok(())
}
