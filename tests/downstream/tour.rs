//! The tour as a crate of its own: it starts from anywhere, on the LLVM that it was built against.

use std::process::Command;

use crate::mentions::assert_mentions;
use crate::project::{
    Project, TOUR_RESULT, assert_tour_runs, cases, errors_of, full_run, host, needed_llvm,
    on_checkout, source, version_of,
};
use crate::support::{project_path, stdout, succeed, tool_prefix};

#[test]
fn runs_in_each_cell_with_an_empty_environment() {
    let project = Project::tour(&on_checkout(&[]));
    let majors = cases(&[14, 22], &[15, 16, 17, 18, 19, 20, 21, 23]);
    let mut expected = Vec::new();
    for &major in &majors {
        let modes: &[_] = match major {
            14 | 15 => &["typed", "opaque"],
            16 => &["opaque", "typed"],
            _ => &["opaque"],
        };
        for mode in modes {
            expected.push(format!("LLVM {}, {mode} pointers", version_of(&host(major))));
            expected.push(TOUR_RESULT.to_owned());
        }
    }
    let mut matrix = project.command(project_path("ci/matrix"));
    matrix.args(majors.iter().map(u32::to_string));
    matrix.args(["--", "sh", "-c", r#"cargo build && env -i "$CARGO_TARGET_DIR/debug/app""#]);
    let printed = stdout(&mut matrix);
    let results =
        printed.lines().filter(|line| line.ends_with(" pointers") || line.starts_with("sum"));
    assert_eq!(results.collect::<Vec<_>>(), expected);
}

#[test]
fn runs_on_the_systems_llvm_with_nothing_set() {
    let version = version_of(&tool_prefix("system-llvm"));
    let project = Project::tour(&on_checkout(&[]));
    let mut shared = project.program(&mut project.cargo("build"));
    assert_tour_runs(&mut shared, &version);
    assert!(needed_llvm(&shared).unwrap().starts_with("libLLVM"), "the loader finds it by name");

    let mut linked_in = project.program(project.cargo("build").env("LLVM_COMPAT_LINK", "static"));
    assert_tour_runs(&mut linked_in, &version);
    assert_eq!(needed_llvm(&linked_in), None);

    let dependencies = stdout(&mut project.cargo("tree"));
    assert!(!dependencies.contains("clang"), "users need no libclang:\n{dependencies}");
}

#[test]
fn the_manuals_override_spares_the_build_script_of_llvm_sys() {
    let project = Project::tour(&on_checkout(&[]));
    let manual = source("docs/hosts.md");
    let table = manual.lines().find(|line| line.starts_with("[target.")).unwrap();
    project.write(".cargo/config.toml", table);

    let mut alone = project.cargo("build");
    alone.args(["--package", "llvm-sys@130", "--message-format=json"]);
    let units = stdout(&mut alone);
    assert_mentions(&units, &[r#""name":"llvm_sys""#]);
    assert!(!units.contains("regex") && !units.contains("semver"), "{units}");
    if full_run() {
        assert_tour_runs(&mut project.program(&mut project.build_on(22)), &version_of(&host(22)));
    }
}

#[test]
fn links_statically() {
    let project = Project::tour(&on_checkout(&[]));
    for major in cases(&[22], &[14, 15, 16, 17, 18, 19, 20, 21]) {
        let mut program =
            project.program(project.build_on(major).env("LLVM_COMPAT_LINK", "static"));
        assert_tour_runs(&mut program, &version_of(&host(major)));
        assert_eq!(needed_llvm(&program), None);
    }
}

#[test]
fn loads_its_own_llvm_or_says_that_there_is_another() {
    let project = Project::tour(&on_checkout(&[]));
    let mut program = project.program(&mut project.build_on(22));
    let version = version_of(&host(22));
    assert!(needed_llvm(&program).unwrap().starts_with(host(22).to_str().unwrap()));
    assert_tour_runs(program.env("LD_LIBRARY_PATH", host(21).join("lib")), &version);

    let other = host(17).join("lib/libLLVM-17.so");
    let errors = errors_of(program.env_clear().env("LD_PRELOAD", &other));
    assert_mentions(&errors, &["more than one LLVM", &version, other.to_str().unwrap()]);
    assert_tour_runs(program.env("LLVM_COMPAT_ALLOW_SECOND_LLVM", "1"), &version);
}

#[test]
fn a_program_that_makes_no_module_starts_too() {
    let main = r#"fn main() { print!("{}", llvm_compat::version()); }"#;
    let project = Project::new(&on_checkout(&[]), main);
    let mut program = project.program(&mut project.build_on(22));
    assert_eq!(stdout(&mut program), version_of(&host(22)));
}

#[test]
fn packagers_can_leave_the_path_out() {
    let project = Project::tour(&on_checkout(&[]));
    let mut program = project.program(project.build_on(22).env("LLVM_COMPAT_LOAD_BY", "name"));
    assert!(needed_llvm(&program).unwrap().starts_with("libLLVM"));
    assert_tour_runs(program.env("LD_LIBRARY_PATH", host(22).join("lib")), &version_of(&host(22)));
}

#[test]
fn links_with_gnu_ld_as_well_as_with_lld() {
    let project = Project::tour(&on_checkout(&[]));
    for major in cases(&[22], &[14, 17]) {
        let mut build = project.cargo("rustc");
        build.env("LLVM_COMPAT_PREFIX", host(major)).args(["--", "-Clink-arg=-fuse-ld=bfd"]);
        assert_tour_runs(&mut project.program(&mut build), &version_of(&host(major)));
    }
    if full_run() {
        // gold takes no path as the name of a library.
        let mut build = project.build_on(17);
        build.env("RUSTFLAGS", "-Clinker-features=-lld -Clink-arg=-fuse-ld=gold");
        assert_tour_runs(&mut project.program(&mut build), &version_of(&host(17)));
    }
}

#[test]
fn rebuilds_when_and_only_when_the_choice_changes() {
    let project = Project::tour(&on_checkout(&[]));
    let rebuilds = |build: &mut Command| {
        String::from_utf8_lossy(&succeed(build).stderr).contains("Compiling llvm-compat")
    };
    succeed(&mut project.build_on(14));
    assert!(!rebuilds(&mut project.build_on(14)));

    let longer_path = format!("{}:/nowhere", std::env::var("PATH").unwrap());
    let mut irrelevant = project.build_on(14);
    irrelevant
        .env("PATH", longer_path)
        .env("LLVM_SYS_170_PREFIX", host(17))
        .env("CONDA_PREFIX", "/");
    assert!(!rebuilds(&mut irrelevant));

    assert!(rebuilds(project.build_on(14).env("LLVM_COMPAT_POINTERS", "opaque")));
    if full_run() {
        let mut on_path = project.cargo("build");
        for major in [17, 15] {
            let path = format!("{}/bin:{}", host(major).display(), std::env::var("PATH").unwrap());
            let mut program = project.program(on_path.env("PATH", path));
            assert_tour_runs(&mut program, &version_of(&host(major)));
        }
    }
}
