//! The modules under `runs` must exit with their stated status, and those under `reads` must come
//! out as their `CHECK` lines say.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use llvm_compat::Pointers;
use llvm_compat::translate::{Options, convert};

use crate::corpus::{CLANG_22_O2, Producer, RUSTC_LTO, Source};
use crate::readers::{Subject, Verdict, assemble, check_all, full_run, quietly};
use crate::support::{project_path, tool};
use crate::{converted, dialect, typed_text};

fn modules(folder: &str) -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(project_path("tests/retyping").join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_stem().unwrap().display().to_string(), path)).collect()
}

fn exits_as_stated(subject: &Subject, text: &str) -> Verdict {
    let (_, stated) = text.split_once("Exit status: ").unwrap();
    let stated: i32 = stated.split_once('.').unwrap().0.parse().unwrap();
    let mut linker = Command::new("c++");
    linker.arg("-Wl,--no-as-needed");
    match subject.run("-O0", linker)?.status {
        status if status == stated => Ok(()),
        status => Err(format!("it exited with {status}, not {stated}")),
    }
}

#[test]
fn typed_output_behaves_the_same() {
    let releases = if full_run() { (5..=16).collect() } else { vec![5, 7, 14, 16] };
    let cases = modules("runs").into_iter().flat_map(|(name, path)| {
        releases.iter().map(move |&to| (format!("{name} for {to}"), (path.clone(), to)))
    });
    check_all(cases, |(path, release)| {
        let text = fs::read_to_string(path).unwrap();
        let options = Options::new(dialect(release)).pointers(Pointers::Typed);
        exits_as_stated(&converted(&assemble(22, &text), release, options)?, &text)
    });
}

#[test]
fn erasing_the_types_again_keeps_the_behaviour() {
    check_all(modules("runs"), |path| {
        let text = fs::read_to_string(path).unwrap();
        let typed = convert(&assemble(22, &text), dialect(7)).unwrap();
        let opaque = converted(&typed, 17, dialect(17))?;
        if opaque.disassemble()?.contains("bitcast ptr") {
            return Err("a cast that does nothing is left".to_owned());
        }
        exits_as_stated(&opaque, &text)?;
        exits_as_stated(&converted(&typed, 14, dialect(14))?, &text)
    });
}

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

#[test]
fn typed_output_reads_as_stated() {
    check_all(modules("reads"), |path| {
        let text = typed_text(&assemble(22, &fs::read_to_string(&path).unwrap()));
        let output = tempfile::NamedTempFile::new().unwrap();
        fs::write(&output, &text).unwrap();
        let mut check = tool("llvm-14", "FileCheck");
        let checked = quietly(check.arg(&path).arg("--input-file").arg(output.path()));
        checked.map(drop).map_err(|problem| format!("{problem}\n{text}"))
    });
}

/// LLVM mends the names of intrinsics as it reads bitcode, so only our own text can show them.
#[test]
fn erasing_renames_and_merges_intrinsics() {
    let typed = r#"
        %a.b = type { i32 }
        declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
        declare void @llvm.memset.p0s_a.bs.i64(%a.b*, i8, i64, i1)
        declare {}* @llvm.invariant.start.p0i8(i64, i8*)
        declare i64 @llvm.aarch64.ldxr.p0i16(i16*)
        define void @f(i8* %bytes, %a.b* %record, i16* %short) {
          call void @llvm.memset.p0i8.i64(i8* %bytes, i8 0, i64 4, i1 false)
          call void @llvm.memset.p0s_a.bs.i64(%a.b* %record, i8 0, i64 4, i1 false)
          call {}* @llvm.invariant.start.p0i8(i64 1, i8* %bytes)
          call i64 @llvm.aarch64.ldxr.p0i16(i16* %short)
          call i32 asm "", "=r,=*m,r,*m,~{memory}"(i16* %short, i8* %bytes, %a.b* %record)
          ret void
        }"#;
    let options = Options::new(dialect(17)).format(llvm_compat::translate::Format::Text);
    let opaque = convert(&assemble(11, typed), options).unwrap();
    Subject::new(17, &opaque).verify().unwrap();
    let text = String::from_utf8_lossy(&opaque);
    assert_eq!(text.matches("declare void @llvm.memset.").count(), 1, "{text}");
    crate::assert_has(
        &text,
        &[
            "@llvm.memset.p0.i64(ptr %record",
            "@llvm.invariant.start.p0(i64 1",
            "@llvm.aarch64.ldxr.p0(ptr elementtype(i16) %short)",
            "(ptr elementtype(i16) %short, ptr %bytes, ptr elementtype(%a.b) %record)",
        ],
    );
}
