//! inkwell's own tests pass on every host as they do on the guest.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use crate::pairs::{Pair, pair, pairs, scratch};
use crate::registry::{executables, sources};
use crate::support::{output, stdout};

const LEAST_SHARE: f64 = 0.95;

/// A test that fails on some pairs, because it compares printed text or because the host's C++
/// lacks what it needs.
struct Exception {
    test: &'static str,
    applies: fn(Pair) -> bool,
    reason: &'static str,
}

const fn expects_text_directive(test: &'static str) -> Exception {
    Exception {
        test,
        applies: |pair| pair.guest < 20 && pair.host >= 20,
        reason: "it compares printed text: the assembly of an empty module has no `.text` from 20",
    }
}

const EXCEPTIONS: &[Exception] = &[
    expects_text_directive("test_create_target_machine_from_default_options"),
    expects_text_directive("test_create_target_machine_from_options"),
    expects_text_directive("test_write_target_machine_to_file"),
    expects_text_directive("test_write_target_machine_to_memory_buffer"),
    Exception {
        test: "test_default_triple",
        applies: |pair| pair.guest == 14,
        reason: "it compares printed text: the triple that the host was built with, whose vendor \
                 in our builds is `conda` from 15",
    },
    Exception {
        test: "test_get_next_use",
        applies: |pair| pair.guest < 21 && pair.host >= 21,
        reason: "the host's C++ keeps no list of the uses of a number",
    },
];

/// What each test printed if it failed. Each has a process of its own, since LLVM may end it.
fn results(pair: Pair) -> BTreeMap<String, Option<String>> {
    let inkwell = sources("inkwell", "0.11.0");
    let feature = format!("llvm{}-{}", pair.guest, u32::from(pair.guest >= 18));
    let mut build = pair.cargo(&inkwell, "inkwell");
    build.args(["test", "--no-run", "--lib", "--tests", "--features", &feature]);
    let mut results = BTreeMap::new();
    for program in executables(&mut build) {
        let list = stdout(Command::new(&program).arg("--list"));
        for test in list.lines().filter_map(|line| line.strip_suffix(": test")) {
            let mut run = Command::new(&program);
            run.args(["--exact", test, "--nocapture"]).current_dir(&inkwell).env_clear();
            let ran = output(run.env("TMPDIR", scratch("inkwell-files")));
            let errors = format!("{}: {:.900}", ran.status, String::from_utf8_lossy(&ran.stderr));
            results.insert(test.to_owned(), (!ran.status.success()).then_some(errors));
        }
    }
    results
}

#[test]
fn inkwell_passes_its_own_tests() {
    let pairs = pairs(&[pair(15, 22), pair(22, 15)]);
    let mut problems = Vec::new();
    for guest in pairs.iter().map(|pair| pair.guest).collect::<BTreeSet<_>>() {
        let mut passing = results(pair(guest, guest));
        passing.retain(|_, failure| failure.is_none());
        assert!(passing.len() > 150, "only {} tests pass on LLVM {guest} itself", passing.len());
        for &pair in pairs.iter().filter(|pair| pair.guest == guest) {
            let (results, mut passed) = (results(pair), 0);
            for test in passing.keys() {
                let listed =
                    EXCEPTIONS.iter().find(|row| test.ends_with(row.test) && (row.applies)(pair));
                match (&results[test], listed) {
                    (None, None) => passed += 1,
                    (Some(_), Some(_)) => {}
                    (Some(failure), None) => problems.push(format!("{pair}: {test}: {failure}")),
                    (None, Some(Exception { reason, .. })) => {
                        problems.push(format!("{pair}: {test} passes, but is listed: {reason}"));
                    }
                }
            }
            println!("{pair}: {passed} of {}", passing.len());
            if f64::from(passed) < LEAST_SHARE * passing.len() as f64 {
                problems.push(format!("{pair}: only {passed} of {} pass", passing.len()));
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
