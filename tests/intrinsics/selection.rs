//! Portable intrinsics on each type and target. A release may know one and be unable to select it.

use crate::calls::{Form, Machine};
use crate::journey::{Calls, Stop, attempts};
use crate::support::readers::{check_all, full_run};

const PRODUCER: u32 = 22;

const SIGNATURES: &[(&str, &str)] = &[
    ("anyfloat:same0", "canonicalize roundeven nearbyint exp10 tan acos sinh"),
    ("anyfloat:same0,same0", "minimum maximum minimumnum minnum copysign atan2"),
    ("anyint:anyfloat", "lround llround lrint llrint fptosi.sat"),
    ("anyfloat,same0:same0", "sincos modf"),
];

/// Each triple with its processor and features, and the oldest release that is asked.
const TARGETS: &[(&str, &str, &str, u32)] = &[
    ("x86_64-linux-gnu", "x86-64", "", 11),
    ("i686-linux-gnu", "pentium4", "", 11),
    ("aarch64-linux-gnu", "generic", "", 11),
    ("armv7-linux-gnueabihf", "cortex-a15", "", 11),
    ("riscv64-linux-gnu", "generic-rv64", "m a f d", 14),
    ("powerpc64le-linux-gnu", "pwr8", "", 14),
    ("wasm32-unknown-unknown", "generic", "", 14),
];

#[test]
fn what_the_producer_selects_compiles_after_conversion() {
    let mut forms = Vec::new();
    for &(signature, names) in SIGNATURES {
        forms.extend(names.split(' ').map(|name| Form {
            name,
            signature,
            earlier: "",
            release: PRODUCER,
        }));
    }
    let mut cases = Vec::new();
    for &(triple, processor, features, oldest) in TARGETS {
        for ty in ["f16", "f32", "f64", "f128", "v4f32"] {
            let integer = if ty.starts_with('v') { "v4i64" } else { "i64" };
            let attempt: &str = format!("{processor} {integer} {ty} - - 0 i8").leak();
            let machine = Machine { prefix: "", triple, features, attempts: vec![attempt].leak() };
            cases.push((format!("{ty} on {triple}"), (machine, oldest)));
        }
    }
    if !full_run() {
        fastrand::Rng::with_seed(1).shuffle(&mut cases);
        cases.truncate(3);
    }
    check_all(cases, |(machine, oldest)| {
        let mut problems = String::new();
        for (attempt, forms) in attempts(&machine, &forms) {
            for release in (oldest..PRODUCER).filter(|release| !matches!(release, 12 | 13)) {
                for (form, stop) in
                    (Calls { machine: &machine, forms: &forms, attempt }).stopped(&[release])
                {
                    let (Stop::Refusal(problem) | Stop::Fault(problem)) = stop;
                    problems += &format!("\n  {} on {release}: {problem}", form.name);
                }
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    });
}
