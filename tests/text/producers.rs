//! The text of real producers converts with the program alone, and behaves as their own builds do.

use std::fs;
use std::process::Command;

use crate::corpus::{
    CLANG_22_O0, CLANG_22_O2_G, CLANG_23_O2, Producer, Program, RUSTC_LTO, Source, large_programs,
};
use crate::readers::{Subject, Verdict, check_all, full_run, quietly};
use crate::support::{output, project_path, stdout, succeed, tool};
use crate::text;

const CLANG_23_O0_G: Producer = Producer { compiler: "clang-23", options: &["-O0", "-g"] };

/// With a warning only for debug info from before LLVM 4, if `is_old`.
fn converted(text: &str, release: &str, is_old: bool) -> Verdict<Subject> {
    let input = Subject::new(release, text.as_bytes());
    let mut convert = Command::new(env!("CARGO_BIN_EXE_llvm-compat"));
    let ran = output(convert.arg("convert").arg(input.path()).args(["--to", release, "--verbose"]));
    let said = String::from_utf8_lossy(&ran.stderr);
    if !ran.status.success() || said.contains("invalid") || said.contains("before LLVM 4") != is_old
    {
        return Err(format!("for {release}: {said}"));
    }
    let subject = Subject::new(release, &ran.stdout);
    if text.contains("!dbg") && !is_old && !subject.disassemble()?.contains("!DILocation(") {
        return Err(format!("for {release}: the debug info is gone"));
    }
    Ok(subject)
}

fn behaves(program: Program, text: &str, releases: &[&str], is_old: bool) -> Verdict {
    releases.iter().try_for_each(|release| {
        converted(text, release, is_old)?.prints("-O0", program.linker(), &program.native_output())
    })
}

#[test]
fn what_each_release_prints() {
    let all = "3.8 3.9 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23";
    let releases = if full_run() { all } else { "3.8 7 11 17" };
    let mut sources = vec![Source::Records];
    if full_run() {
        sources.extend([Source::Containers, Source::Classes, Source::Extensions]);
    }
    let cases = releases.split(' ').flat_map(|release| {
        let programs = sources.iter().map(|source| source.by(CLANG_22_O2_G));
        programs.map(move |program| (format!("{program} from {release}"), (program, release)))
    });
    check_all(cases, |(program, release)| {
        // Its optimiser adds the attributes, flags and intrinsics of its day.
        let ours = Subject::new(release, text(&program.bitcode(), release)?.as_bytes());
        let printed = quietly(ours.tool("opt").args(["-O1", "-S"]))?;
        behaves(program, &printed, &["14", "22"], false)
    });
}

/// What we write for the releases before 5 has no debug info, so their own clangs make some.
#[test]
fn what_each_clang_prints() {
    let mut programs = vec![
        Source::Records.by(Producer { compiler: "clang-14", options: &["-O2", "-g"] }),
        Source::Classes.by(CLANG_22_O0),
        Source::Extensions.by(CLANG_23_O2),
        Source::Classes.by(CLANG_23_O0_G),
    ];
    if full_run() {
        for compiler in ["clang-3.8", "clang-3.9", "clang-4"] {
            for options in [&["-O0", "-g"], &["-O2", "-g"]] {
                programs.push(Source::Records.by(Producer { compiler, options }));
            }
        }
        programs.extend([CLANG_22_O2_G, CLANG_23_O0_G].map(|by| Source::Containers.by(by)));
        programs.extend(large_programs().into_iter().filter(|it| it.producer != RUSTC_LTO));
    }
    check_all(programs.into_iter().map(|program| (program.to_string(), program)), |program| {
        let is_old = program.producer.compiler.starts_with("clang-3");
        behaves(program, &program.text(), &["14"], is_old)
    });
}

#[test]
fn what_rustc_prints() {
    let folder = tempfile::tempdir().unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "-O", "-g", "--crate-type=lib", "--emit=llvm-ir", "--out-dir"]);
    succeed(rustc.arg(folder.path()).arg(project_path("tests/cli/inputs/shapes.rs")));
    let library = fs::read_to_string(folder.path().join("shapes.ll")).unwrap();
    converted(&library, "14", false).unwrap().compile("-O0").unwrap();
    if full_run() {
        let program = Source::Threads.by(RUSTC_LTO);
        behaves(program, &program.text(), &["14"], false).unwrap();
    }
}

#[test]
fn what_llvmlite_prints() {
    let text =
        stdout(tool("llvmlite", "python").arg(project_path("tests/text/inputs/with_llvmlite.py")));
    check_all(["7", "22"].map(|release| (release.to_owned(), release)), |release| {
        converted(&text, release, false)?.prints("-O2", Command::new("cc"), "285 2.5\n")
    });
}

/// These take some hundred megabytes to install.
#[test]
fn what_flang_and_triton_print() {
    if !full_run() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let flang = |options: &[&str]| {
        let mut flang = tool("flang-22", "flang");
        stdout(
            flang
                .current_dir(&folder)
                .arg(project_path("tests/text/inputs/sums.f90"))
                .args(options),
        )
    };
    flang(&["-c", "-o", "native.o"]);
    succeed(Command::new("cc").current_dir(&folder).args(["native.o", "-o", "native"]));
    let expected = stdout(&mut Command::new(folder.path().join("native")));
    for level in ["-O0", "-O2"] {
        let text = flang(&[level, "-g", "-S", "-emit-llvm", "-o", "-"]);
        for release in ["7", "14", "22"] {
            let subject = converted(&text, release, false).unwrap();
            subject.prints("-O0", Command::new("cc"), &expected).unwrap();
        }
    }
    // Its text for CUDA has no triple.
    let cuda = ["-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_80"];
    for (target, gpu) in [("cuda", cuda), ("hip", ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a"])] {
        let mut python = tool("triton", "python");
        python.env("TRITON_CACHE_DIR", folder.path());
        let text = stdout(python.arg(project_path("tests/text/inputs/with_triton.py")).arg(target));
        let subject = converted(&text, "22", false).unwrap();
        subject.verify().unwrap();
        assert!(
            quietly(subject.tool("llc").args(gpu).args(["-o", "-"])).unwrap().contains("softmax")
        );
    }
}
