//! Every C function of a guest is there on every host, and does what it does on the guest.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

use crate::corpus::cached;
use crate::pairs::{Pair, RELEASES, every_pair, pair, pairs, scratch};
use crate::project::host;
use crate::readers::{Verdict, check_all};
use crate::support::{output, project_path, stdout, succeed};

type Names = BTreeSet<String>;

fn shared_library(release: u32) -> PathBuf {
    host(release).join(format!("lib/libLLVM-{release}.so"))
}

fn exported_functions(release: u32) -> Names {
    let symbols =
        stdout(Command::new("nm").args(["-D", "--defined-only"]).arg(shared_library(release)));
    let functions = symbols.lines().filter_map(|line| line.split_once(" T ")?.1.split('@').next());
    let is_of_c_api =
        |name: &&str| name.starts_with("LLVM") || name.starts_with("llvm_blake3_hasher");
    functions.filter(is_of_c_api).map(str::to_owned).collect()
}

fn adapted(report: &Value) -> Names {
    let names = report["adapted"].as_array().unwrap().iter();
    names.map(|name| name.as_str().unwrap().to_owned()).collect()
}

fn limited(report: &Value, effects: &[&str]) -> Names {
    let limits = report["limits"].as_array().unwrap().iter();
    let limits = limits.filter(|limit| effects.iter().any(|effect| limit["effect"] == *effect));
    limits.map(|limit| limit["function"].as_str().unwrap().to_owned()).collect()
}

fn none_of<'a>(problem: &str, names: impl Iterator<Item = &'a String>) -> Verdict {
    let names: Vec<_> = names.collect();
    if names.is_empty() { Ok(()) } else { Err(format!("{problem}: {names:?}")) }
}

#[test]
fn each_function_is_passed_through_supplied_or_listed() {
    let exported: BTreeMap<_, _> =
        RELEASES.map(|major| (major, exported_functions(major))).collect();
    assert!(exported.values().all(|functions| functions.len() > 1000));
    check_all(every_pair().into_iter().map(|pair| (pair.to_string(), pair)), |pair| {
        let report = pair.report();
        let (of_host, stopped) = (&exported[&pair.host], limited(&report, &["stops"]));
        let known = &(of_host | &adapted(&report)) | &stopped;
        none_of("missing", exported[&pair.guest].difference(&known))?;
        none_of("stopped, but the host has them", stopped.intersection(of_host))
    });
}

/// `driver/`, compiled against one guest's headers.
struct Driver {
    object: PathBuf,
    /// Each case with its first and last host, and what it prints on the guest itself.
    cases: Vec<(String, u32, u32, String)>,
    /// The functions that the cases called there.
    called: Names,
    exported: Names,
}

impl Driver {
    fn new(guest: u32) -> Self {
        let files = fs::read_dir(project_path("tests/shim/driver")).unwrap();
        let files: BTreeSet<_> = files.map(|entry| entry.unwrap().path()).collect();
        let texts: Vec<_> = files.iter().map(|file| fs::read(file).unwrap()).collect();
        let object = cached(&format!("driver-{guest}.o"), texts, |object| {
            let mut compile = Command::new("c++");
            compile.args(["-std=c++17", "-w", "-fPIE", "-r", "-nostdlib", "-I"]);
            compile.arg(host(guest).join("include")).arg("-o").arg(object);
            succeed(compile.args(files.iter().filter(|file| file.extension().unwrap() == "cpp")));
        });
        let mut driver = Self {
            object,
            cases: Vec::new(),
            called: Names::new(),
            exported: exported_functions(guest),
        };
        let program = driver.link(pair(guest, guest), |link| {
            let libraries = host(guest).join("lib");
            link.arg(shared_library(guest))
                .args(["-Xlinker", "-rpath", "-Xlinker"])
                .arg(&libraries);
            link.arg("-L").arg(libraries);
        });
        for line in stdout(&mut Command::new(&program)).lines() {
            let [name, first, last] = line.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            // The loader binds a function when it is first called, and tells of that.
            let ran = run(&program, name, &[("LD_DEBUG", "bindings")]);
            let (printed, errors) = (lossy(&ran.stdout), lossy(&ran.stderr));
            let (bindings, errors): (Vec<_>, Vec<_>) =
                errors.lines().partition(|line| line.contains(":\t"));
            assert!(
                ran.status.success(),
                "{name} fails on LLVM {guest} itself:\n{printed}{}",
                errors.join("\n")
            );
            let bindings = bindings.iter().filter(|line| line.contains("/driver [0] to "));
            driver
                .called
                .extend(bindings.filter_map(|line| Some(line.split(['`', '\'']).nth(1)?.into())));
            driver.cases.push((
                name.into(),
                first.parse().unwrap(),
                last.parse().unwrap(),
                printed,
            ));
        }
        driver
    }

    fn link(&self, pair: Pair, add_libraries: impl FnOnce(&mut Command)) -> PathBuf {
        let program = scratch(&format!("driver-{}-{}", pair.guest, pair.host)).join("driver");
        let mut link = Command::new("c++");
        link.arg(&self.object)
            .args(["-Wl,-z,lazy", "-Wl,--allow-shlib-undefined", "-o"])
            .arg(&program);
        add_libraries(&mut link);
        succeed(&mut link);
        program
    }

    fn check(&self, pair: Pair) -> Verdict {
        let (prefix, report) = (pair.prefix(), pair.report());
        let program = self.link(pair, |link| {
            link.arg("-L").arg(prefix.join("lib")).arg("-lLLVM");
        });
        succeed(&mut Command::new(&program));
        let mut problems = Vec::new();
        for (name, first, last, expected) in &self.cases {
            let ran = run(&program, name, &[]);
            let (printed, errors) = (lossy(&ran.stdout), lossy(&ran.stderr));
            let is_right = if (*first..=*last).contains(&pair.host) {
                ran.status.success() && printed == *expected
            } else {
                let names_it = |function: &String| {
                    let Pair { guest, host } = pair;
                    errors.contains(&format!(
                        "{function} of LLVM {guest} cannot run on the host, LLVM {host}"
                    ))
                };
                ran.status.signal().is_some()
                    && limited(&report, &["stops", "may_stop"]).iter().any(names_it)
            };
            if !is_right {
                let lines = expected.lines().zip(printed.lines().chain(["(the end)"]));
                let differing = lines.filter(|(wanted, found)| wanted != found).take(6);
                let differing: String = differing
                    .map(|(wanted, found)| format!("    - {wanted}\n    + {found}\n"))
                    .collect();
                problems.push(format!("\n  {name} ({}):\n{differing}{errors:.600}", ran.status));
            }
        }
        let ours = &adapted(&report) & &self.exported;
        problems.extend(none_of("\n  never called", ours.difference(&self.called)).err());
        if problems.is_empty() { Ok(()) } else { Err(problems.concat()) }
    }
}

fn run(program: &Path, case: &str, variables: &[(&str, &str)]) -> Output {
    let mut command = Command::new(program);
    command.arg(case).current_dir(program.parent().unwrap());
    output(command.env_clear().envs(variables.iter().copied()))
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[test]
fn each_adapted_function_gives_what_the_guest_gives() {
    let pairs = pairs(&[pair(14, 15), pair(15, 22), pair(18, 15), pair(18, 22), pair(22, 15)]);
    let guests: BTreeSet<_> = pairs.iter().map(|pair| pair.guest).collect();
    let drivers: BTreeMap<_, _> =
        guests.into_iter().map(|guest| (guest, Driver::new(guest))).collect();
    check_all(pairs.into_iter().map(|pair| (pair.to_string(), pair)), |pair| {
        drivers[&pair.guest].check(pair)
    });
}

/// The API may be in one program with the shim, and needs the host's meaning.
#[test]
fn the_api_calls_no_function_that_the_shim_replaces() {
    let words = |arguments: &[&str]| -> Names {
        let mut search = Command::new("grep");
        search
            .args(["-rhoP", r"//.*(*SKIP)(*FAIL)|(\w+::)?\bLLVM\w+"])
            .args(arguments)
            .current_dir(project_path(""));
        stdout(&mut search).lines().map(str::to_owned).collect()
    };
    let replaced: Names =
        every_pair().into_iter().flat_map(|pair| adapted(&pair.report())).collect();
    let name = |path: &str| path.rsplit("::").next().unwrap().to_owned();
    let originals: Names = words(&["src/sys/originals.rs"]).iter().map(|path| name(path)).collect();
    let skipped = ["--exclude=originals.rs", "--exclude-dir=shim", "--exclude-dir=translate"];
    let calls = words(
        &[
            &skipped[..],
            &["src/ir", "src/backend", "src/sys/identity.rs", "src/sys/targets.rs", "cpp"],
        ]
        .concat(),
    );
    assert!(calls.len() > 100);
    let exported = words(&["src/sys/mod.rs"]);
    let is_original = |path: &str| {
        let through_sys = path.starts_with("sys::") || path.starts_with("super::");
        through_sys && originals.contains(&name(path)) && exported.contains(&name(path))
    };
    let reaching = calls.iter().filter(|path| replaced.contains(&name(path)) && !is_original(path));
    assert_eq!(none_of("add these to src/sys/originals.rs", reaching), Ok(()));
}
