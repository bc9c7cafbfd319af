//! Crates that share the host: a library with C++ of its own, and inkwell.

use std::env;

use crate::mentions::assert_mentions;
use crate::project::{Project, cases, errors_of, host, manifest, on_checkout, source, version_of};
use crate::support::stdout;

fn crate_source(relative: &str) -> String {
    source(&format!("tests/downstream/crates/{relative}"))
}

#[test]
fn a_library_that_names_no_version_follows_the_applications_pin() {
    let project = Project::new("", r#"fn main() { println!("{}", library::describe()); }"#);
    let dependencies = on_checkout(&[]) + "[build-dependencies]\ncc = '1'";
    project.write("library/Cargo.toml", &manifest("library", &dependencies));
    project.write("library/build.rs", &crate_source("library/build.rs"));
    project.write("library/src/lib.rs", &crate_source("library/lib.rs"));
    project.write("library/own.cpp", &crate_source("library/own.cpp"));

    for (major, typed) in cases(&[(17, false)], &[(14, true)]) {
        let pin = on_checkout(&[&format!("llvm-{major}")]);
        project.depend_on(&(pin + "library = { path = 'library' }"));
        let mut build = project.cargo("build");
        build.env(format!("LLVM_SYS_{major}0_PREFIX"), host(major));
        let version = version_of(&host(major));
        assert_eq!(
            stdout(&mut project.program(&mut build)),
            format!(
                "Rust {version}, build script {version}, C++ {version}, typed {typed}, 64 bits\n"
            )
        );
    }
}

/// An application with inkwell on LLVM 17, while the PATH leads to LLVM 14.
fn beside_inkwell(our_features: &[&str], linkage: &str) -> (Project, std::process::Command) {
    let inkwell =
        format!("inkwell = {{ version = '0.11', features = ['llvm17-0-force-{linkage}'] }}");
    let project =
        Project::new(&(on_checkout(our_features) + &inkwell), &crate_source("inkwell/main.rs"));
    let mut build = project.cargo("build");
    build.env("PATH", format!("{}/bin:{}", host(14).display(), env::var("PATH").unwrap()));
    build.env("LLVM_SYS_170_PREFIX", host(17));
    (project, build)
}

#[test]
fn inkwell_shares_its_llvm_under_the_feature() {
    for linkage in cases(&["dynamic"], &["static"]) {
        let (project, mut build) = beside_inkwell(&["llvm-sys-17"], linkage);
        let version = version_of(&host(17));
        assert_eq!(
            stdout(&mut project.program(&mut build)),
            format!("inkwell {version}, llvm-compat {version}, answer 42\n")
        );
    }
}

#[test]
fn another_release_beside_inkwell_is_an_error_rather_than_a_crash() {
    for linkage in cases(&["dynamic"], &["static"]) {
        let (project, mut build) = beside_inkwell(&[], linkage);
        let mut program = project.program(build.env("LLVM_COMPAT_PREFIX", host(14)));
        // By itself, inkwell leaves it to the user to make the loader find its LLVM.
        let errors = errors_of(program.env("LD_LIBRARY_PATH", host(17).join("lib")));
        assert_mentions(&errors, &["HostConflict", &version_of(&host(14)), "llvm-sys-NN"]);
    }
}
