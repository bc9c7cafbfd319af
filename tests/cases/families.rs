//! What a dialect takes, each newer one of its family takes too.

use std::collections::BTreeSet;
use std::fs;
use std::sync::Mutex;

use llvm_compat::ErrorKind;
use llvm_compat::translate::internals::convert_checked;
use llvm_compat::translate::{Dialect, Options};

use crate::case::Case;
use crate::support::output;
use crate::support::project_path;
use crate::support::readers::{Subject, Verdict, assemble, check_all};

/// What LLVM really removed or changed, as the refusals name it. Each must occur.
const REMOVALS: &[&str] = &[
    "the constant expression `",
    "`llvm.x86.avx512.exp2.pd`",
    // LLVM 13 and 14 cannot assemble what 12 can.
    "the 64-bit distance between two symbols",
    // The dialects before 5 drop the debug info that needs the name.
    "@llvm.dbg.value is not the intrinsic",
];

const NVVM: [Dialect; 3] = [Dialect::NVVM_LEGACY, Dialect::NVVM_1, Dialect::NVVM_2];

/// The folders of the modules that other tests use. A name may end in the release that assembles it.
const OTHER_MODULES: [&str; 4] =
    ["fuzz/seeds", "tests/bitcode/modules", "tests/spir/snippets", "tests/text/inputs"];

fn inputs() -> Vec<(String, Vec<u8>)> {
    let mut inputs = Vec::new();
    for case in Case::all() {
        inputs.push((case.name.clone(), case.runs[0].input(&case).to_vec()));
    }
    for entry in
        OTHER_MODULES.into_iter().flat_map(|folder| fs::read_dir(project_path(folder)).unwrap())
    {
        let path = entry.unwrap().path();
        // No assembler of 3.2 can be installed.
        if path.extension().is_none_or(|it| it != "ll") || path.ends_with("llvm-3.2.ll") {
            continue;
        }
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let release = name.split_once('.').map_or("22", |(_, release)| release);
        let bitcode = assemble(release, &fs::read_to_string(&path).unwrap());
        inputs.push((name, bitcode));
    }
    inputs
}

/// The same module for NVPTX, if LLVM takes it.
fn for_nvptx(bitcode: &[u8]) -> Option<Vec<u8>> {
    let subject = Subject::new(22, bitcode);
    let ran = output(subject.tool("opt").args([
        "-mtriple=nvptx64-nvidia-cuda",
        "-data-layout=e-i64:64-i128:128",
        "-o",
        "-",
    ]));
    ran.status.success().then_some(ran.stdout)
}

fn check_family(bitcode: &[u8], family: &[Dialect], seen: &Mutex<BTreeSet<&str>>) -> Verdict {
    let mut taken_by = None;
    for &dialect in family {
        let Err(error) = convert_checked(bitcode, Options::new(dialect)) else {
            taken_by = Some(dialect);
            continue;
        };
        if error.kind() == ErrorKind::Internal {
            return Err(format!("for {dialect}: {error}"));
        }
        let Some(older) = taken_by else { continue };
        match REMOVALS.iter().find(|removal| error.message().contains(**removal)) {
            Some(removal) => _ = seen.lock().unwrap().insert(removal),
            None => return Err(format!("{older} takes it, but {}", error.message())),
        }
    }
    Ok(())
}

#[test]
fn a_newer_dialect_takes_what_an_older_one_does() {
    let numbered: Vec<_> = Dialect::all()
        .filter(|dialect| !NVVM.contains(dialect) && *dialect != Dialect::SPIR)
        .collect();
    let seen = Mutex::default();
    check_all(inputs(), |bitcode| {
        check_family(&bitcode, &numbered, &seen)?;
        check_family(&bitcode, &[Dialect::SPIR], &seen)?;
        check_family(&bitcode, &NVVM, &seen)?;
        for_nvptx(&bitcode).map_or(Ok(()), |retargeted| check_family(&retargeted, &NVVM, &seen))
    });
    assert_eq!(seen.into_inner().unwrap(), REMOVALS.iter().copied().collect());
}
