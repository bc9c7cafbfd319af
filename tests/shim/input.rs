//! Files that a later compiler wrote, read by a guest of its release on an old host.

use std::path::Path;
use std::process::Command;

use crate::corpus::{Source, from_every_clang};
use crate::mentions::assert_mentions;
use crate::pairs::{Pair, pair, scratch};
use crate::project::{cases, errors_of};
use crate::readers::{check_all, quietly};
use crate::support::{project_path, succeed, tool};

/// A program that reads a module, and compiles it.
fn compiler(pair: Pair, name: &str) -> impl Fn(&Path) -> Command + use<> {
    let (prefix, program) = (pair.prefix(), scratch("compile").join(name));
    let mut link = Command::new("c++");
    link.args(["-x", "c"]).arg(project_path("tests/shim/crates/compile.c")).arg("-o").arg(&program);
    succeed(
        link.arg("-I")
            .arg(prefix.join("include"))
            .arg("-L")
            .arg(prefix.join("lib"))
            .args(["-w", "-lLLVM"]),
    );
    move |file| {
        let mut compile = Command::new(&program);
        compile.arg(file).arg(file.with_extension("o"));
        compile
    }
}

#[test]
fn later_text_and_bitcode_still_run() {
    for host in cases(&[15], &[16, 17, 18, 19, 20, 21]) {
        let on = pair(22, host);
        let compile = compiler(on, "later");
        let programs = from_every_clang([Source::Records, Source::Extensions, Source::Classes]);
        let programs =
            programs.into_iter().filter(|program| program.producer.compiler == "clang-22");
        let forms = programs.flat_map(|program| {
            ["ll", "bc"].map(|form| (format!("{program}.{form} on {host}"), (program, form)))
        });
        check_all(forms, |(program, form)| {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("module").with_extension(form);
            let mut rewrite = tool("llvm-22", "opt");
            succeed(
                rewrite
                    .args((form == "ll").then_some("-S"))
                    .arg(program.path())
                    .arg("-o")
                    .arg(&file),
            );
            let errors = String::from_utf8(succeed(&mut compile(&file)).stderr).unwrap();
            // Before 18 a host rejects how later text describes a C++ class, and says so.
            let may_drop = form == "ll" && host < 18 && program.source == Source::Classes;
            if !(errors.is_empty() || may_drop && errors.contains("ignoring invalid debug info")) {
                return Err(errors);
            }
            let linked = folder.path().join("program");
            quietly(program.linker().arg(file.with_extension("o")).arg("-o").arg(&linked))?;
            let printed = quietly(&mut Command::new(linked))?;
            if printed == program.native_output() { Ok(()) } else { Err(printed) }
        });
    }
}

#[test]
fn what_cannot_be_read_names_the_converter() {
    let (on, folder) = (pair(22, 15), tempfile::tempdir().unwrap());
    let compile = compiler(on, "refused");
    let (text, bitcode) = (folder.path().join("later.ll"), folder.path().join("later.bc"));
    std::fs::write(&text, "@g = global ptr ptrauth (ptr @g, i32 0)").unwrap();
    succeed(tool("llvm-22", "llvm-as").arg(&text));
    for file in [text, bitcode] {
        assert_mentions(
            &errors_of(&mut compile(&file)),
            &["runs on LLVM 15", "`llvm-compat convert", "ptrauth"],
        );
    }
}
