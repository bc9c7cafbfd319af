//! Both routes, with each linker, kind of crate and linkage.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use crate::mentions::assert_mentions;
use crate::pairs::{scratch, shim};
use crate::project::{Project, cases, host, needed_llvm, on_checkout, source, target_dir};
use crate::registry::sources;
use crate::support::{project_path, stdout, succeed, tool, tool_prefix};

const AS_ON_18: &str = "guest 18, answer 42, nocapture 23\n";
const MAIN: &str = "fn main() { pinned::describe() }";

/// One module, as LLVM 3.6 and as LLVM 23 would print it.
const OLD_TEXT: &str = "%pair = type { float, i32 }\n@g = global %pair { float 1.5, i32 1 }
define %pair @f() {\n %x = load %pair* @g\n ret %pair %x\n}";
const NEW_TEXT: &str = "%pair = type { float, i32 }\n@g = global %pair { float f0x3FB8AA3B, i32 1 }
define %pair @f() {\n %x = load %pair, ptr @g\n ret %pair %x\n}";

/// A program and a cdylib on inkwell with this feature. `ours` has llvm-compat's, if it is used.
fn pinned_crate(inkwell: &str, ours: Option<&[&str]>) -> Project {
    let mut lines = format!("inkwell = {{ version = '0.11', features = ['{inkwell}'] }}\n");
    lines += &ours.map(on_checkout).unwrap_or_default();
    lines += &format!("[features]\napi = []\ndefault = [{}]\n", ours.map_or("", |_| "'api'"));
    lines += "[lib]\nname = 'pinned'\ncrate-type = ['rlib', 'cdylib']\n";
    let project = Project::new(&lines, MAIN);
    project.write("src/lib.rs", &source("tests/shim/crates/pinned.rs"));
    project
}

fn with_api(host: u32) -> String {
    format!("{AS_ON_18}host {host}, select true\n")
}

/// `cargo build` through the command, which reads the guest from the project.
fn through_command(project: &Project, host: &Path) -> Command {
    let mut build = shim();
    build.args(["--", env!("CARGO"), "build"]).current_dir(project.path(""));
    build.env("LLVM_COMPAT_PREFIX", host).env("CARGO_TARGET_DIR", target_dir());
    build
}

/// The PATH with the `llvm-config` of this release, or with none.
fn path_with(project: &Project, release: Option<u32>) -> std::ffi::OsString {
    let folder = project.path(&format!("bin-{}", release.unwrap_or(0)));
    if fs::create_dir(&folder).is_ok() {
        let path = env::var_os("PATH").unwrap();
        let programs = env::split_paths(&path).filter_map(|dir| fs::read_dir(dir).ok()).flatten();
        for program in programs.map(|entry| entry.unwrap()) {
            let link = folder.join(program.file_name());
            if !program.file_name().to_string_lossy().starts_with("llvm-config")
                && !link.is_symlink()
            {
                symlink(program.path(), link).unwrap();
            }
        }
    }
    env::join_paths(iter::once(folder).chain(release.map(|major| host(major).join("bin")))).unwrap()
}

/// What the cdylib prints when a C program loads it.
fn call_library(project: &Project, profile: &str) -> String {
    let loader = "#include <dlfcn.h>\nint main(int n, char **a) { \
                  ((void (*)(void))dlsym(dlopen(a[1], RTLD_NOW), \"describe\"))(); }";
    project.write("load.c", loader);
    succeed(project.command("cc").args(["load.c", "-ldl", "-o", "load"]));
    let library = target_dir().join(profile).join("libpinned.so");
    stdout(Command::new(project.path("load")).env_clear().arg(library))
}

fn later_bitcode() -> PathBuf {
    let file = scratch("linking").join("later.bc");
    let mut clang = tool("clang-22", "clang");
    clang.args(["-O2", "-g", "-c", "-emit-llvm"]).arg(project_path("tests/shim/crates/sample.c"));
    succeed(clang.arg("-o").arg(&file));
    file
}

#[test]
fn the_feature_needs_only_cargo_run() {
    let project = pinned_crate("llvm18-1", Some(&["shim-18"]));
    let slow = [
        (15, Some(14)),
        (15, None),
        (18, Some(14)),
        (18, Some(22)),
        (18, None),
        (22, Some(23)),
        (22, None),
    ];
    for (major, on_path) in cases(&[(15, Some(22)), (22, Some(15))], &slow) {
        let mut run = project.cargo("run");
        run.env("LLVM_COMPAT_PREFIX", host(major)).env("PATH", path_with(&project, on_path));
        assert_eq!(stdout(&mut run), with_api(major), "{major}, with {on_path:?} on the PATH");
        assert_eq!(call_library(&project, "debug"), with_api(major));
        // On its own release the guest gets no help with other text.
        let texts = [("old.ll", OLD_TEXT), ("new.ll", NEW_TEXT)];
        for (name, text) in texts.into_iter().filter(|_| major != 18) {
            project.write(name, text);
            let printed = stdout(run.env("TEXT", project.path(name)));
            assert_mentions(&printed, &["%pair = type { float, i32 }", "load %pair, ptr @g"]);
        }
        if major == 15 {
            assert_mentions(&stdout(run.env("BITCODE", later_bitcode())), &["2 functions"]);
        }
    }
}

#[test]
fn the_command_takes_the_guest_from_the_project() {
    let project = pinned_crate("llvm18-1", None);
    for major in cases(&[15], &[18, 22]) {
        let mut program = project.program(&mut through_command(&project, &host(major)));
        assert_eq!(stdout(&mut program), AS_ON_18);
        assert_eq!(call_library(&project, "debug"), AS_ON_18);
        assert!(needed_llvm(&program).unwrap().starts_with(host(major).to_str().unwrap()));
        // On its own release the guest gets no help with later input.
        if major != 18 {
            assert_mentions(&stdout(program.env("BITCODE", later_bitcode())), &["2 functions"]);
        }
    }
}

#[test]
#[ignore = "slow: `ci/test --full shim-linking`"]
fn both_routes_work_with_each_linker_and_with_lto() {
    let gnu = "-Clink-arg=-fuse-ld=bfd";
    for ours in [&["shim-18"][..], &[], &["llvm-sys-18"]] {
        let project = pinned_crate("llvm18-1", Some(ours));
        for (major, flags, profile) in
            [(22, "", "debug"), (15, gnu, "debug"), (22, gnu, "release"), (15, "", "release")]
        {
            let mut build = match ours {
                ["shim-18"] => project.build_on(major),
                _ => through_command(&project, &host(major)),
            };
            build.env("RUSTFLAGS", flags).args((profile == "release").then_some("--release"));
            let case = format!("{ours:?} on {major}, {flags} {profile}");
            assert_eq!(stdout(&mut project.program(&mut build)), with_api(major), "{case}");
            assert_eq!(call_library(&project, profile), with_api(major), "{case}");
        }
    }
}

#[test]
#[ignore = "slow: `ci/test --full shim-linking`"]
fn the_linkage_is_the_one_that_the_crate_asks_for() {
    for (linkage, is_static) in [
        ("force-static", true),
        ("prefer-static", true),
        ("force-dynamic", false),
        ("prefer-dynamic", false),
    ] {
        let project = pinned_crate(&format!("llvm18-1-{linkage}"), None);
        for host in [host(17), host(18)] {
            let mut program = project.program(&mut through_command(&project, &host));
            assert_eq!(stdout(&mut program), AS_ON_18, "{linkage} on {}", host.display());
            assert_eq!(needed_llvm(&program).is_none(), is_static);
        }
    }
}

/// Its `llvm-config` names Polly, which is another package.
#[test]
#[ignore = "slow: `ci/test --full shim-linking`"]
fn the_distributions_own_release_links_statically() {
    let system = tool_prefix("system-llvm");
    let sys = match crate::project::version_of(&system).split('.').next().unwrap() {
        "14" => "140.1.3",
        "18" => "181.3.1",
        "19" => "191.1.2",
        other => panic!("add the llvm-sys for LLVM {other}"),
    };
    let mut run = shim();
    run.args([
        "--",
        env!("CARGO"),
        "run",
        "--features",
        "force-static",
        "--example",
        "jit-function",
    ]);
    run.env("LLVM_COMPAT_PREFIX", system).env("CARGO_TARGET_DIR", scratch("tools"));
    assert_mentions(&stdout(run.current_dir(sources("llvm-sys", sys))), &["1 + 1 + 1 = 3"]);
}
