//! Published programs, unmodified, do on other hosts what they do on their own release.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::pairs::{Pair, pair, scratch};
use crate::project::{cases, manifest, source};
use crate::registry::{executables, sources};
use crate::support::{project_path, stdout, succeed, tool};

/// Checks that `outcome` is on each host what it is on the guest, and gives that.
fn same_on(guest: u32, hosts: &[u32], outcome: impl Fn(Pair) -> String) -> String {
    let expected = outcome(pair(guest, guest));
    for &host in hosts {
        assert_eq!(outcome(pair(guest, host)), expected, "{guest} on {host}");
    }
    expected
}

fn install(pair: Pair, name: &str, version: &str) -> Command {
    let mut install = pair.cargo(&scratch(name), "tools");
    install.args([
        "install",
        name,
        "--version",
        version,
        "--locked",
        "--debug",
        "--force",
        "--root",
        ".",
    ]);
    install
}

fn installed(name: &str) -> Command {
    let mut program = Command::new(scratch(name).join("bin").join(name));
    program.env_clear().current_dir(scratch(name));
    program
}

fn input(name: &str) -> PathBuf {
    project_path("tests/shim/crates").join(name)
}

fn compile(source: &Path, options: &[&str], output: &Path) {
    succeed(
        tool("clang-21", "clang").args(options).arg("-emit-llvm").arg(source).arg("-o").arg(output),
    );
}

#[test]
fn llvm_sys_runs_its_examples() {
    for (guest, version, hosts) in cases(
        &[(18, "181.3.1", [15, 22])],
        &[(14, "140.1.3", [15, 16]), (15, "150.2.1", [17, 23]), (22, "221.1.4", [17, 23])],
    ) {
        let printed = same_on(guest, &hosts, |pair| {
            let mut build = pair.cargo(&sources("llvm-sys", version), "tools");
            let mut programs = executables(build.args(["build", "--examples"]));
            programs.sort();
            assert_eq!(programs.len(), 3);
            let run = |program| succeed(Command::new(program).env_clear());
            let streams = programs.iter().map(run).flat_map(|ran| [ran.stdout, ran.stderr]);
            String::from_utf8(streams.collect::<Vec<_>>().concat()).unwrap()
        });
        assert!(
            printed.contains("1 + 1 + 1 = 3") && printed.contains("define void @nop"),
            "{printed}"
        );
    }
}

#[test]
#[ignore = "slow: `ci/test --full shim-tools`"]
fn llql_answers_queries() {
    let file = |name| scratch("llql").join(name);
    compile(&input("sample.c"), &["-O0", "-S"], &file("sample.ll"));
    compile(&input("sample.c"), &["-O0", "-c"], &file("sample.bc"));
    let answers = same_on(21, &[17, 22], |pair| {
        succeed(&mut install(pair, "llql", "0.11.0"));
        let mut answers = String::new();
        for matcher in [
            "m_any_inst()",
            "m_add()",
            "m_call()",
            "m_intrinsic()",
            "m_operands_number(6)",
            "m_sext() || m_trunc()",
        ] {
            let query = format!(
                "SELECT function_name, count() AS n FROM instructions WHERE m_inst(instruction, \
                 {matcher}) GROUP BY function_name ORDER BY function_name"
            );
            for name in ["sample.ll", "sample.bc"] {
                answers += &stdout(installed("llql").args(["-f", name, "-o", "csv", "-q", &query]));
            }
        }
        answers
    });
    assert!(answers.contains("classify,1") && answers.contains("total,"), "{answers}");
}

#[test]
#[ignore = "slow: `ci/test --full shim-tools`"]
fn lambda_expr_compiles_expressions() {
    let project = scratch("lambda");
    let dependency = "lambda-expr = { version = '=0.1.2-beta', features = ['jit-compile'] }";
    let rest = "[[bin]]\nname = 'lambda'\npath = 'main.rs'\n[workspace]\n";
    fs::write(project.join("Cargo.toml"), manifest("lambda", dependency) + rest).unwrap();
    fs::write(project.join("main.rs"), source("tests/shim/crates/lambda.rs")).unwrap();
    let values =
        same_on(22, &[17, 21, 23], |pair| stdout(pair.cargo(&project, "tools").arg("run")));
    assert_eq!(values, "34 34\n-13 -13\n");
}

#[test]
#[ignore = "slow: `ci/test --full shim-tools`"]
fn bpf_linker_links() {
    let folder = scratch("bpf-linker");
    compile(&input("filter.c"), &["-O1", "-g", "-c", "--target=bpfel"], &folder.join("filter.bc"));
    let code = same_on(21, &[17, 22], |pair| {
        let mut build = install(pair, "bpf-linker", "0.13.0");
        succeed(build.args(["--no-default-features", "--features", "llvm-21"]));
        succeed(installed("bpf-linker").args([
            "--export=filter",
            "--btf",
            "-o",
            "filter.o",
            "filter.bc",
        ]));
        let mut dump = tool("llvm-22", "llvm-objdump");
        dump.args(["-d", "filter.o"]).current_dir(&folder);
        let sections =
            stdout(tool("llvm-22", "llvm-objdump").arg("-h").arg(folder.join("filter.o")));
        assert!(sections.contains(".BTF"), "{sections}");
        stdout(&mut dump)
    });
    assert!(
        code.contains("<filter>:") && code.contains("*= 0x7") && !code.contains("call"),
        "{code}"
    );
}

/// It is pinned to 15, and runs 27 passes of the legacy manager.
#[test]
#[ignore = "slow: `ci/test --full shim-tools`"]
fn wasker_compiles_webassembly() {
    let folder = scratch("wasker");
    let printed = same_on(15, &[22, 23], |pair| {
        succeed(&mut install(pair, "wasker", "0.2.2"));
        succeed(installed("wasker").arg(input("squares.wat")));
        assert!(!fs::read_to_string(folder.join("wasm.ll")).unwrap().contains("alloca"));
        let mut link = Command::new("cc");
        succeed(
            link.arg(input("runtime.c"))
                .args(["wasm.o", "-no-pie", "-o", "squares"])
                .current_dir(&folder),
        );
        stdout(&mut Command::new(folder.join("squares")))
    });
    assert_eq!(printed, "328350\n");
}
