//! `llvm-compat run`.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;

use crate::corpus::{CLANG_22_O2_G, CLANG_23_O2, RUSTC_LTO, Source, cached};
use crate::readers::full_run;
use crate::scratch::{ANSWER, ANSWER_STATUS, Scratch, assert_fails};
use crate::support::{output, project_path, stdout, succeed, tool};

/// The exit status and the output of a program that gets these arguments and a line of input.
fn behaviour(scratch: &Scratch, program: &mut Command) -> (Option<i32>, String, String) {
    scratch.write("input", "a line");
    program.args(["triangle", "--to", "two words", "", "größe"]);
    let result = output(program.stdin(scratch.open("input")));
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (result.status.code(), text(result.stdout), text(result.stderr))
}

/// What a compiler makes of a source file. All cells of the matrix share it.
fn compiled(mut compiler: Command, source: &str, options: &str) -> PathBuf {
    let source = project_path(source);
    let inputs = (compiler.get_program().to_owned(), fs::read(&source).unwrap(), options);
    cached("run", inputs, |output| {
        succeed(compiler.arg(source).args(options.split(' ')).arg("-o").arg(output));
    })
}

#[test]
fn a_c_program_behaves_as_its_native_build() {
    let (scratch, source) = (Scratch::new(), "tests/cli_host/records.c");
    let native =
        behaviour(&scratch, &mut Command::new(compiled(Command::new("cc"), source, "-lm")));
    assert_eq!((native.0, native.1.lines().count()), (Some(16), 8));

    let producers =
        [("clang-14", "-O0"), ("clang-14", "-O2"), ("clang-22", "-O2 -g"), ("clang-23", "-O2")];
    for (clang, options) in producers {
        let bitcode = compiled(tool(clang, "clang"), source, &format!("{options} -c -emit-llvm"));
        let jit = behaviour(&scratch, scratch.command("run").arg(bitcode).arg("--"));
        assert_eq!(jit, native, "{clang} {options}");
    }
}

#[test]
fn a_rust_program_runs() {
    let options = "--edition=2024 --crate-name=shapes --crate-type=lib -O -g --emit=llvm-bc";
    let bitcode = compiled(Command::new("rustc"), "tests/cli/inputs/shapes.rs", options);
    let result = output(Scratch::new().command("run").arg(bitcode));
    assert_eq!((result.status.code(), &result.stdout[..]), (Some(42), &b"largest 42\n"[..]));
}

#[test]
fn programs_with_a_runtime_print_what_their_native_builds_print() {
    let mut programs = vec![Source::Containers.by(CLANG_23_O2)];
    if full_run() {
        programs.extend([Source::Containers, Source::Lua].map(|source| source.by(CLANG_22_O2_G)));
        programs.push(Source::Threads.by(RUSTC_LTO));
    }
    for program in programs {
        let printed = stdout(Scratch::new().command("run").arg(program.path()));
        assert_eq!(printed, program.native_output(), "{program}");
    }
}

/// Among them are fields that the host would move, and intrinsics that it may lack.
#[test]
fn each_sample_keeps_its_status_on_its_way_through_the_host() {
    let scratch = Scratch::new();
    let samples = [
        ("constant-pointers", 37),
        ("new-intrinsics", 42),
        ("phi-twice", 5),
        ("wide-field", 32),
        ("wide-field-old", 24),
    ];
    for (name, status) in samples {
        let sample = project_path(&format!("tests/cases/samples/{name}.ll"));
        let ran = output(scratch.command("run").arg(&sample));
        assert_eq!(ran.status.code(), Some(status), "{name}: {ran:?}");
        for release in [7, 22] {
            succeed(scratch.command(&format!("convert --to {release} -o out.bc")).arg(&sample));
            let converted = scratch.status_on(&format!("llvm-{release}"), "out.bc");
            assert_eq!(converted, Some(status), "{name} for {release}");
        }
    }
}

#[test]
fn text_and_bitcode_of_either_kind_run() {
    let scratch = Scratch::with_answer();
    scratch.write("typed.ll", ANSWER);
    scratch.write("opaque.ll", ANSWER.replace("%pair*", "ptr").replace("i32*", "ptr"));
    scratch.assemble("llvm-3.8", ANSWER, "ancient.bc");
    for name in ["in.bc", "typed.ll", "opaque.ll", "ancient.bc"] {
        assert_eq!(output(scratch.command("run").arg(name)).status.code(), ANSWER_STATUS, "{name}");
    }
    let piped = output(scratch.command("run -").stdin(scratch.open("typed.ll")));
    assert_eq!(piped.status.code(), ANSWER_STATUS);
}

#[test]
fn the_program_ends_as_it_would_by_itself() {
    let scratch = Scratch::new();
    let status_of_calling = |function: &str, argument: i32| {
        let main = format!(
            "define i32 @main() {{\n call void @{function}(i32 {argument})\n ret i32 0\n}}"
        );
        scratch.write("in.ll", format!("declare void @{function}(i32)\n{main}"));
        output(&mut scratch.command("run in.ll")).status
    };
    assert_eq!(status_of_calling("exit", 9).code(), Some(9));
    assert_eq!(status_of_calling("raise", libc::SIGPIPE).signal(), Some(libc::SIGPIPE));
}

#[test]
fn the_back_ends_warnings_are_shown() {
    let scratch = Scratch::new();
    let text = r#"define void @old() "dontcall-warn"="mind" { ret void }
        define i32 @main() { call void @old() ret i32 4 }"#;
    scratch.write("in.ll", text);
    let result = output(&mut scratch.command("run in.ll"));
    let errors = String::from_utf8_lossy(&result.stderr);
    assert_eq!(result.status.code(), Some(4), "{errors}");
    assert!(errors.starts_with("llvm-compat: warning: ") && errors.contains("mind"), "{errors}");
}

#[test]
fn a_module_that_cannot_run_is_refused_with_the_cause() {
    let scratch = Scratch::new();
    let cases = [
        ("define void @other() { ret void }", "main"),
        ("define i32 @main(double %x) { ret i32 0 }", "main"),
        (
            "declare i32 @absent()\ndefine i32 @main() {\n %x = call i32 @absent()\n ret i32 %x\n}",
            "absent",
        ),
        (
            "declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
             define i32 @main() { %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x() ret i32 %x }",
            "Cannot select",
        ),
        ("target triple = \"nvptx64-nvidia-cuda\"\ndefine i32 @main() { ret i32 0 }", "nvptx64"),
        ("define i32 @main() {\n %x = add i32 %x, 1\n ret i32 %x\n}", "%x"),
    ];
    for (text, cause) in cases {
        scratch.write("in.ll", text);
        assert_fails(&mut scratch.command("run in.ll"), 1, &["llvm-compat: error: in.ll:", cause]);
    }
}
