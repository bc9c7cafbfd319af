//! The `;=` lines after each `RUN` line, which state what is refused and what is lost.

use std::{env, fs};

use llvm_compat::ErrorKind;
use llvm_compat::translate::{Dialect, LossClass};

use crate::case::{Case, OUTCOME, Run};
use crate::support::readers::Verdict;

/// With `LLVM_COMPAT_BLESS=1`, rewrites the lines that differ.
pub fn compare_or_bless(case: &Case) -> Verdict {
    let mut actual = String::new();
    for (index, line) in
        case.text.lines().enumerate().filter(|(_, line)| !line.starts_with(OUTCOME))
    {
        actual.extend([line, "\n"]);
        if let Some(run) = case.runs.iter().find(|run| run.line == index) {
            actual.push_str(&describe(case, run)?);
        }
    }
    if actual == case.text {
        return Ok(());
    }
    if env::var_os("LLVM_COMPAT_BLESS").is_some_and(|value| value == "1") {
        return fs::write(&case.path, actual).map_err(|error| error.to_string());
    }
    let outcomes = |text: &str| {
        text.lines().filter(|line| line.starts_with(OUTCOME)).collect::<Vec<_>>().join("\n")
    };
    Err(format!(
        "it says\n{}\nbut what happens is\n{}\nIf that is right, rerun with LLVM_COMPAT_BLESS=1.",
        outcomes(&case.text),
        outcomes(&actual)
    ))
}

/// A line for each thing that happens, after the dialects for which it does.
fn describe(case: &Case, run: &Run) -> Verdict<String> {
    let mut events: Vec<(String, Vec<Dialect>)> = Vec::new();
    for &dialect in &run.dialects {
        let happened: Vec<_> = match run.convert(case, dialect) {
            Err(error) if error.kind() == ErrorKind::Internal => {
                return Err(format!("for {dialect}: {error}"));
            }
            Err(error) => {
                let message = error.message().replace(&format!("dialect {dialect}"), "the dialect");
                message.lines().map(|line| format!("{:?}: {line}", error.kind())).collect()
            }
            Ok(output) => {
                let losses = output.report().losses().iter().map(|loss| match loss.class() {
                    LossClass::Hint => format!("loses {loss}"),
                    class => format!("loses {class}: {loss}"),
                });
                let warnings = output.report().warnings().iter().map(|it| format!("warns: {it}"));
                ["converts".to_owned()].into_iter().chain(losses).chain(warnings).collect()
            }
        };
        for event in happened {
            match events.iter_mut().find(|(known, _)| *known == event) {
                Some((_, dialects)) => dialects.push(dialect),
                None => events.push((event, vec![dialect])),
            }
        }
    }
    Ok(events
        .iter()
        .map(|(event, dialects)| format!("{OUTCOME}{} {event}\n", as_ranges(dialects)))
        .collect())
}

/// As `--to` takes them.
fn as_ranges(dialects: &[Dialect]) -> String {
    let follows = |one: &Dialect, next: &Dialect| {
        Dialect::all().skip_while(|it| it != one).nth(1) == Some(*next)
    };
    let range = |run: &[Dialect]| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().map(Dialect::to_string).collect::<Vec<_>>().join(","),
    };
    dialects.chunk_by(follows).map(range).collect::<Vec<_>>().join(",")
}
