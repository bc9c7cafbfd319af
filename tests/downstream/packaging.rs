//! What the package holds, and that it builds with each linkage and profile.

use crate::mentions::assert_mentions;
use crate::origins::{Origin, cargo_package};
use crate::project::{Project, assert_tour_runs, cases, host, on_checkout, target_dir, version_of};
use crate::support::{stdout, succeed};

#[test]
fn the_package_holds_no_tests_or_scripts() {
    let project = Project::new("", "");
    let files = stdout(cargo_package(&project).arg("--list"));
    let needed =
        ["LICENSE-APACHE", "LICENSE-MIT", "build.rs", "cpp/adaptor.h", "src/sys/bindings.rs"];
    assert_mentions(&files, &needed);
    let is_ballast =
        |file: &&str| ["tests/", "ci/", "fuzz/", "benches/"].iter().any(|d| file.starts_with(d));
    assert_eq!(files.lines().find(is_ballast), None);
}

#[test]
fn the_tour_runs_from_each_origin() {
    let project = Project::tour("");
    for (origin, release_link) in cases(&[(Origin::Package, "shared")], &[(Origin::Git, "static")])
    {
        let copy = origin.provide(&project);
        project.depend_on(&copy.dependency("features = []"));
        // The project's release profile has fat LTO.
        let slow = [("static", "dev"), (release_link, "release")];
        for (link, profile) in cases(&[("shared", "dev")], &slow) {
            let mut build = project.build_on(22);
            build.env("LLVM_COMPAT_LINK", link).args((profile == "release").then_some("--release"));
            assert_tour_runs(&mut project.program(&mut build), &version_of(&host(22)));
        }
    }
}

#[test]
fn documentation_builds_with_no_llvm() {
    let project = Project::tour(&on_checkout(&[]));
    let mut doc = project.cargo("doc");
    doc.args(["--no-deps", "--package", "llvm-compat"]);
    succeed(doc.envs([("DOCS_RS", "1"), ("LLVM_COMPAT_PREFIX", "/nowhere"), ("CXX", "false")]));
    assert!(target_dir().join("doc/llvm_compat/struct.Module.html").is_file());
}
