//! Text says what its bitcode says, and what we write reads back as it was.

use std::fs;
use std::path::{Path, PathBuf};

use llvm_compat::Pointers;
use llvm_compat::translate::internals::transcribe;
use llvm_compat::translate::{Dialect, Format, Options, convert, inspect};

use crate::corpus::{CLANG_22_O0, CLANG_22_O2_G, CLANG_23_O2, Producer, Source, large_programs};
use crate::readers::{Subject, Verdict, check_all, full_run};
use crate::support::same_module::{first_difference, printed_by, text_reads_as_bitcode};
use crate::support::{output, project_path, succeed, tool};

fn add_modules(folder: &Path, paths: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            add_modules(&path, paths);
        } else if path.extension().is_some_and(|extension| extension == "ll") {
            paths.push(path);
        }
    }
}

/// Every file of IR among the tests, by name.
fn own_modules() -> Vec<(String, Vec<u8>)> {
    let mut paths = Vec::new();
    add_modules(&project_path("tests"), &mut paths);
    paths.sort();
    paths.iter().map(|path| (path.display().to_string(), fs::read(path).unwrap())).collect()
}

/// `None` if the release does not take it.
fn assembled(release: u32, text: &[u8]) -> Option<Vec<u8>> {
    let ran = output(Subject::new(release, text).tool("llvm-as").args(["-o", "-"]));
    (ran.status.success() && ran.stderr.is_empty()).then_some(ran.stdout)
}

#[test]
fn our_cases_read_as_their_bitcode() {
    let releases: &[u32] = if full_run() { &[7, 11, 14, 17, 20, 22, 23] } else { &[14, 22] };
    let compared = std::sync::atomic::AtomicUsize::new(0);
    check_all(own_modules(), |text| {
        for &release in releases {
            let Some(bitcode) = assembled(release, &text) else { continue };
            compared.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            text_reads_as_bitcode(release, &bitcode)?;
        }
        Ok(())
    });
    assert!(compared.into_inner() > 150);
}

/// As they are written, with all that a person leaves out.
#[test]
fn our_cases_mean_to_us_what_they_mean_to_llvm() {
    let sample = own_modules().into_iter().step_by(if full_run() { 1 } else { 3 });
    check_all(sample, |text| {
        let Some(bitcode) = assembled(22, &text) else { return Ok(()) };
        // LLVM's parser upgrades an old layout, even where that moves fields.
        let [stated, upgraded] = [&text, &bitcode].map(|input| inspect(input).unwrap());
        if !stated.data_layout().is_empty() && stated.data_layout() != upgraded.data_layout() {
            return Ok(());
        }
        // It also keeps the casts between typed pointers, which then do nothing.
        if stated.pointers() == Some(Pointers::Typed)
            && String::from_utf8_lossy(&text).contains("= bitcast")
        {
            return Ok(());
        }
        let newest = Dialect::llvm(22).unwrap();
        let options = Options::new(newest).source(newest).vendor_intrinsics("");
        // An old intrinsic may be refused, which LLVM's parser has upgraded in the bitcode.
        let [ours, theirs] = [&text, &bitcode].map(|input| convert(input, &options));
        let (ours, theirs) = match (ours, theirs) {
            (Ok(ours), Ok(theirs)) => (ours, theirs),
            (Err(error), Ok(_)) => return Err(error.to_string()),
            (_, Err(_)) => return Ok(()),
        };
        let [ours, theirs] = [ours, theirs].map(|bitcode| {
            let listing = printed_by(22, &bitcode);
            // LLVM moves the intrinsics that it renames, and wraps a fixed-point type's ratio.
            let differs = ["source_filename", "; ", "declare ", "attributes ", "DIFixedPointType"];
            let is_kept = |line: &&str| {
                !line.is_empty()
                    && !differs
                        .iter()
                        .any(|it| line.starts_with(it) || line.contains(&format!("!{it}")))
            };
            listing.lines().filter(is_kept).collect::<Vec<_>>().join("\n")
        });
        first_difference(&ours, &theirs)
    });
}

#[test]
fn programs_read_as_their_bitcode() {
    let typed = Producer { compiler: "clang-14", options: &["-O2", "-g"] };
    let mut programs = vec![
        (22, Source::Containers.by(CLANG_22_O2_G)),
        (22, Source::Extensions.by(CLANG_22_O0)),
        (14, Source::Classes.by(typed)),
    ];
    if full_run() {
        programs.push((23, Source::Containers.by(CLANG_23_O2)));
        programs.extend(
            large_programs()
                .into_iter()
                .map(|it| (if it.producer == CLANG_23_O2 { 23 } else { 22 }, it)),
        );
    }
    check_all(programs.into_iter().map(|it| (it.1.to_string(), it)), |(release, program)| {
        text_reads_as_bitcode(release, &program.bitcode())
    });
}

#[test]
fn a_summary_is_kept_as_that_of_bitcode_is() {
    for options in [
        &[
            "-O2",
            "-flto=thin",
            "-fwhole-program-vtables",
            "-fvisibility=hidden",
            "-fno-split-lto-unit",
        ][..],
        &["-O2", "-flto"],
    ] {
        let mut clang = tool("clang-22", "clang++");
        clang
            .args(options)
            .args(["-c", "-o", "-"])
            .arg(project_path("tests/linking/inputs/shapes.cpp"));
        let bitcode = succeed(&mut clang).stdout;
        let [from_text, from_bitcode] =
            [printed_by(22, &bitcode).into_bytes(), bitcode].map(|input| {
                let listing = printed_by(22, &convert(&input, Dialect::llvm(17).unwrap()).unwrap());
                // The first entry has the file's path and hash.
                listing
                    .lines()
                    .filter(|line| line.starts_with('^'))
                    .skip(1)
                    .collect::<Vec<_>>()
                    .join("\n")
            });
        assert!(from_text.contains("function:"));
        assert_eq!(from_text.contains("typeidCompatibleVTable"), options.len() > 2);
        first_difference(&from_text, &from_bitcode).unwrap_or_else(|problem| panic!("{problem}"));
    }
}

/// Says whether the dialect takes the input at all.
fn is_stable(input: &[u8], dialect: Dialect) -> Verdict<bool> {
    let options = Options::new(dialect).format(Format::Text);
    let Ok(once) = convert(input, &options) else { return Ok(false) };
    let twice =
        transcribe(&once, options.clone().source(dialect)).map_err(|error| error.to_string())?;
    first_difference(&String::from_utf8_lossy(&twice), &String::from_utf8_lossy(&once))?;
    // A whole conversion infers the pointees anew, so its casts may differ.
    convert(&once, options).map_err(|error| error.to_string())?;
    Ok(true)
}

#[test]
fn reading_what_we_wrote_and_writing_it_again_changes_nothing() {
    let mut inputs = own_modules();
    let programs = [Source::Containers.by(CLANG_22_O2_G), Source::Extensions.by(CLANG_23_O2)];
    inputs.extend(programs.map(|program| (program.to_string(), program.bitcode())));
    let snippets = inputs.iter().filter(|(name, _)| name.contains("spir/snippets"));
    let with_triple = |(name, text): &(String, Vec<u8>)| {
        (
            format!("{name} with a triple"),
            [b"target triple = \"spir64-unknown-unknown\"\n", &text[..]].concat(),
        )
    };
    inputs.extend(snippets.map(with_triple).collect::<Vec<_>>());
    let written = std::sync::Mutex::new(std::collections::HashSet::new());
    check_all(inputs, |input| {
        for dialect in Dialect::all() {
            if is_stable(&input, dialect).map_err(|problem| format!("{dialect}: {problem}"))? {
                written.lock().unwrap().insert(dialect);
            }
        }
        Ok(())
    });
    assert_eq!(written.into_inner().unwrap().len(), Dialect::all().count());
}
