//! Each job on the README's first screen, by the installed program and by a dependent crate, from
//! the package and from a git repository.

use std::process::Command;

use crate::mentions::assert_mentions;
use crate::origins::Origin;
use crate::project::{Project, cases, errors_of, full_run, host, needed_llvm, source};
use crate::support::{output, project_path, stdout, succeed, tool_prefix};

const BOTH: [Origin; 2] = [Origin::Git, Origin::Package];
/// Whatever looked for an LLVM or a C++ compiler would fail.
const NO_TOOLS: [(&str, &str); 3] =
    [("LLVM_COMPAT_PREFIX", "/nowhere"), ("CXX", "false"), ("CC", "false")];
const INKWELL_ON_18: &str = "inkwell = { version = '0.11', features = ['llvm18-1'] }\n";
const LINK: [&str; 5] = ["-flto=thin", "-fuse-ld=lld", "-o", "linked", "main.o"];

fn tool(project: &Project, set: &str, program: &str) -> Command {
    project.command(tool_prefix(set).join("bin").join(program))
}

fn installed(project: &Project) -> Command {
    project.command(project.path("installed/bin/llvm-compat"))
}

/// Writes `new.bc` and `libnew.a` with LLVM 22, and `main.o` with LLVM 14.
fn write_inputs(project: &Project) {
    let sample = project_path("tests/cli/inputs/answer.ll");
    succeed(tool(project, "llvm-22", "llvm-as").arg(sample).args(["-o", "new.bc"]));

    project.write("new.c", "int twice(int *x) { return *x * 2; }");
    project.write("main.c", "int twice(int *); int main() { int x = 21; return twice(&x); }");
    for (clang, file) in [("clang-22", "new.c"), ("lto-14", "main.c")] {
        let flags = ["--target=x86_64-pc-linux-gnu", "-O2", "-flto=thin", "-c", file];
        succeed(tool(project, clang, "clang").args(flags));
    }
    succeed(tool(project, "llvm-22", "llvm-ar").args(["rcs", "libnew.a", "new.o"]));
    let errors = errors_of(tool(project, "lto-14", "clang").args(LINK).arg("libnew.a"));
    assert_mentions(&errors, &["libnew.a", "LLVM 14"]);
}

#[track_caller]
fn assert_answers(program: &mut Command) {
    assert_eq!(output(program).status.code(), Some(42), "{program:?}");
}

/// Checks that the program in `crates/inkwell/alone.rs` runs, and on LLVM 22.
#[track_caller]
fn assert_runs_on_22(mut program: Command) {
    assert_eq!(stdout(&mut program), "42\n");
    assert!(needed_llvm(&program).unwrap().starts_with(host(22).to_str().unwrap()));
}

#[test]
fn the_installed_program_does_each_job() {
    for origin in cases(&[Origin::Git], &[Origin::Package]) {
        let project = Project::new(INKWELL_ON_18, &source("benches/cold_build/inkwell.rs"));
        write_inputs(&project);
        let copy = origin.provide(&project);
        succeed(copy.install(&project).args(["--debug", "--no-default-features"]).envs(NO_TOOLS));

        let convert = ["convert", "new.bc", "--to", "7", "-o", "old.bc"];
        succeed(installed(&project).env_clear().args(convert));
        assert_answers(tool(&project, "llvm-7", "lli").arg("old.bc"));

        let mut link = installed(&project);
        link.args(["link", "--cache-dir", "cache", "--"]);
        succeed(link.arg(tool_prefix("lto-14").join("bin/clang")).args(LINK).arg("libnew.a"));
        assert_answers(&mut project.command(project.path("linked")));

        if full_run() {
            let mut shim = installed(&project);
            shim.args(["shim", "--", env!("CARGO"), "build"]);
            shim.env("LLVM_COMPAT_PREFIX", host(22)).env("XDG_CACHE_HOME", project.path("cache"));
            assert_runs_on_22(project.program(&mut shim));

            // An optimised build takes minutes, so only the package gets one.
            let profile = matches!(origin, Origin::Git).then_some("--debug");
            succeed(copy.install(&project).args(profile).env("LLVM_COMPAT_PREFIX", host(22)));
            assert_answers(installed(&project).env_clear().args(["run", "old.bc"]));
        }
    }
}

#[test]
fn a_dependent_converts_a_module_and_a_library_with_no_llvm() {
    for origin in cases(&[], &BOTH) {
        let project = Project::new("", &source("tests/downstream/crates/converter/main.rs"));
        write_inputs(&project);
        let copy = origin.provide(&project);
        project.depend_on(&copy.dependency("default-features = false, features = ['archives']"));
        // rustc links with `cc` whatever CC says.
        let converter = project.program(project.cargo("build").envs(NO_TOOLS));
        let convert = |arguments| succeed(project.command(converter.get_program()).args(arguments));

        convert(["new.bc", "7", "old.bc"]);
        assert_answers(tool(&project, "llvm-7", "lli").arg("old.bc"));

        convert(["libnew.a", "14", "libold.a"]);
        succeed(tool(&project, "lto-14", "clang").args(LINK).arg("libold.a"));
        assert_answers(&mut project.command(project.path("linked")));
    }
}

#[test]
fn a_dependent_runs_its_pin_on_another_llvm() {
    let main = source("benches/cold_build/inkwell.rs") + "use llvm_compat as _;\n";
    for origin in cases(&[], &BOTH) {
        let project = Project::new("", &main);
        let copy = origin.provide(&project);
        project.depend_on(&(copy.dependency("features = ['shim-18']") + INKWELL_ON_18));
        assert_runs_on_22(project.program(&mut project.build_on(22)));
    }
}

#[test]
fn a_dependent_is_a_compiler() {
    for origin in cases(&[], &BOTH) {
        let project = Project::new("", "");
        let copy = origin.provide(&project);
        project.depend_on(&copy.dependency("features = []"));
        // A user of the package starts from the example that it holds.
        let pebble = match origin {
            Origin::Package => format!("{}/examples/pebble", copy.location).into(),
            Origin::Git => project_path("examples/pebble"),
        };
        succeed(project.command("cp").arg("-R").arg(pebble.join(".")).arg("src"));
        let compiler = project.program(&mut project.build_on(22));
        let pebble = || project.command(compiler.get_program());
        let (program, expected) =
            ("src/programs/shapes.peb", source("examples/pebble/programs/shapes.out"));

        assert_eq!(stdout(pebble().args(["run", program])), expected);
        succeed(pebble().args(["-O", "object", program, "shapes.o"]));
        succeed(project.command("c++").args(["shapes.o", "-o", "shapes"]));
        assert_eq!(stdout(&mut project.command(project.path("shapes"))), expected);
    }
}
