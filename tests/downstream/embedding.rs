//! The crate inside what is not a Rust program: a procedural macro, and a library for C.

use std::process::Command;

use crate::mentions::assert_mentions;
use crate::project::{Project, cases, errors_of, host, manifest, on_checkout, source, target_dir};
use crate::support::{output, stdout, succeed, tool_prefix};

/// A project whose dependency `library` has this `[lib]` table, and this item to give its answer.
fn with_library(table: &str, item: &str, main: &str) -> Project {
    let project = Project::new("library = { path = 'library' }", main);
    let manifest = manifest("library", &on_checkout(&[])) + "[lib]\n" + table;
    project.write("library/Cargo.toml", &manifest);
    let code = source("tests/downstream/crates/embedded/answer.rs") + item;
    project.write("library/src/lib.rs", &code);
    project
}

fn rustcs_llvm() -> u32 {
    let about = stdout(Command::new("rustc").args(["--version", "--verbose"]));
    about.split_once("LLVM version: ").unwrap().1.split('.').next().unwrap().parse().unwrap()
}

#[test]
fn a_procedural_macro_works_or_names_the_clash_with_rustc() {
    let item =
        "#[proc_macro] pub fn answer(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
        compute().to_string().parse().unwrap()
    }";
    let main = r#"fn main() { print!("{}", library::answer!()); }"#;
    let project = with_library("proc-macro = true", item, main);
    let clashing = rustcs_llvm();
    let errors = errors_of(&mut project.build_on(clashing));
    let message = format!("cannot load the shared library of LLVM {clashing}");
    assert_mentions(&errors, &[&message, "To fix it, set LLVM_COMPAT_LINK=static"]);
    assert!(!errors.contains("SIGSEGV"), "{errors}");

    let mut linked_in = project.build_on(22);
    assert_eq!(stdout(&mut project.program(linked_in.env("LLVM_COMPAT_LINK", "static"))), "42");
    for major in
        cases(&[], &[14, 17, 20, 21, 22, 23]).into_iter().filter(|&major| major != clashing)
    {
        assert_eq!(stdout(&mut project.program(&mut project.build_on(major))), "42");
    }
}

#[test]
fn a_static_library_links_into_c_with_the_libraries_that_rustc_prints() {
    let item = r#"#[unsafe(no_mangle)] extern "C" fn answer() -> i32 { compute() }"#;
    let project = with_library("crate-type = ['staticlib', 'rlib']", item, "fn main() {}");
    project.write("main.c", "int answer(void); int main(void) { return answer(); }");
    let system =
        stdout(Command::new(tool_prefix("system-llvm").join("bin/llvm-config")).arg("--prefix"));
    let (conda, system) = (host(22), system.trim_end().into());
    let slow = [(&system, "shared"), (&system, "static"), (&host(17), "static")];
    for (prefix, link) in cases(&[(&conda, "shared")], &slow) {
        let mut build = project.cargo("rustc");
        build.env("LLVM_COMPAT_PREFIX", prefix).env("LLVM_COMPAT_LINK", link);
        build.args(["--package", "library", "--", "--print", "native-static-libs"]);
        let printed = String::from_utf8(succeed(&mut build).stderr).unwrap();
        let libraries =
            printed.split_once("native-static-libs: ").unwrap().1.lines().next().unwrap();
        if *prefix == system {
            assert!(!libraries.contains("llvm_compat"), "nothing of the build: {libraries}");
        }
        let mut cc = project.command("cc");
        cc.args(["main.c", "-o", "main"]).arg(target_dir().join("debug/liblibrary.a"));
        // The path of a checkout may have spaces.
        succeed(cc.args(
            libraries.split(" -l").map(|name| format!("-l{}", name.trim_start_matches("-l"))),
        ));
        let status = output(Command::new(project.path("main")).env_clear()).status;
        assert_eq!(status.code(), Some(42), "{prefix:?}, {link}");
    }
}
