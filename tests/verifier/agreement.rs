//! Mutants of valid modules get the verdict that LLVM 22 gives them.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Mutex;

use fastrand::Rng;
use llvm_compat::ErrorKind;
use llvm_compat::translate::internals::convert_checked;
use llvm_compat::translate::{Dialect, Options, internals};

use crate::mutants::mutate;
use crate::support::corpus::{CLANG_22_O0, CLANG_22_O2, CLANG_22_O2_G, Source};
use crate::support::readers::{Subject, assemble, check_all, full_run};
use crate::support::{output, project_path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Accepted,
    WithoutDebugInfo,
    Rejected,
}

/// As `llvm-dis` prints them, without the comments.
fn valid_modules() -> Vec<String> {
    let mut modules = vec![
        Source::Records.by(CLANG_22_O2_G).bitcode(),
        Source::Classes.by(CLANG_22_O0).bitcode(),
        Source::Classes.by(CLANG_22_O2).bitcode(),
        Source::Extensions.by(CLANG_22_O2).bitcode(),
    ];
    let written = [
        (22, "bitcode/modules/additions.22.ll"),
        (22, "bitcode/modules/debug.22.ll"),
        (5, "bitcode/modules/exceptions.5.ll"),
        (5, "bitcode/modules/globals.5.ll"),
        (5, "bitcode/modules/instructions.5.ll"),
        (22, "text/inputs/everything.ll"),
        (22, "text/inputs/debug-info.ll"),
        (22, "spir/snippets/control_flow.ll"),
        (22, "cases/retyping/reads-funclets.ll"),
        (22, "cases/retyping/runs-calls.ll"),
    ];
    for (release, path) in written {
        modules.push(assemble(
            release,
            &fs::read_to_string(project_path("tests").join(path)).unwrap(),
        ));
    }
    let print = |bitcode: &Vec<u8>| {
        let text = Subject::new(22, bitcode).disassemble().unwrap();
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with(';'));
        lines.map(|line| line.split("  ; ").next().unwrap().trim_end().to_owned() + "\n").collect()
    };
    modules.iter().map(print).collect()
}

/// The bitcode of the first mutant that parses, with what was changed.
fn parsed_mutant(modules: &[String], seed: u64) -> (Vec<u8>, String) {
    let mut rng = Rng::with_seed(seed);
    let module = &modules[seed as usize % modules.len()];
    loop {
        let Some((text, change)) = mutate(module, &mut rng) else { continue };
        let ran = output(Subject::new(22, text.as_bytes()).tool("llvm-as").args([
            "-disable-verify",
            "-o",
            "-",
        ]));
        if ran.status.success() {
            return (ran.stdout, change);
        }
    }
}

/// With its message.
fn llvms_verdict(bitcode: &[u8]) -> (Verdict, String) {
    let ran = output(Subject::new(22, bitcode).tool("opt").arg("-disable-output"));
    let message = String::from_utf8_lossy(&ran.stderr);
    let verdict = match ran.status.success() {
        // It may go on to fail, for the nodes that named metadata keeps from being stripped.
        _ if message.contains("ignoring invalid debug info") => Verdict::WithoutDebugInfo,
        true => Verdict::Accepted,
        false => Verdict::Rejected,
    };
    (verdict, message.lines().next().unwrap_or_default().to_owned())
}

fn our_verdict(bitcode: &[u8]) -> (Verdict, String) {
    match internals::verify(bitcode) {
        Err(error) => (Verdict::Rejected, error.message().to_owned()),
        Ok(report) if report.to_string().contains("debug info, which is invalid") => {
            (Verdict::WithoutDebugInfo, report.to_string())
        }
        Ok(_) => (Verdict::Accepted, String::new()),
    }
}

/// With `--nocapture` it shows the counts, and each mutant that it misses.
#[test]
fn we_reject_nearly_all_that_llvm_rejects_and_nothing_else() {
    let modules = valid_modules();
    let dialects: Vec<_> = Dialect::all().collect();
    let counts = Mutex::new(BTreeMap::<(Verdict, Verdict), usize>::new());
    let seeds = 0..if full_run() { 5000 } else { 400 };
    check_all(seeds.map(|seed| (format!("seed {seed}"), seed)), |seed| {
        let (bitcode, change) = parsed_mutant(&modules, seed);
        let (theirs, their_message) = llvms_verdict(&bitcode);
        let (ours, our_message) = our_verdict(&bitcode);
        *counts.lock().unwrap().entry((theirs, ours)).or_default() += 1;
        if ours < theirs {
            println!("missed with seed {seed}: {their_message:.150}, since {change:.300}");
        }
        if ours > theirs {
            return Err(format!("LLVM says {theirs:?} where {change:.300}; we say {our_message}"));
        }
        let dialect = dialects[seed as usize % dialects.len()];
        match convert_checked(&bitcode, Options::new(dialect)) {
            Err(error) if error.kind() == ErrorKind::Internal => {
                Err(format!("{change:.300}, and for {dialect} {error}"))
            }
            _ => Ok(()),
        }
    });
    let counts = counts.into_inner().unwrap();
    println!("LLVM's verdict and ours: {counts:#?}");
    for verdict in [Verdict::Rejected, Verdict::WithoutDebugInfo] {
        let all: usize =
            counts.iter().filter(|(key, _)| key.0 == verdict).map(|(_, count)| count).sum();
        let found = counts.get(&(verdict, verdict)).copied().unwrap_or(0);
        assert!(all >= 10 && found * 100 >= all * 95, "{found} of {all} were {verdict:?}");
    }
}
