//! Has the real readers judge what a run writes.

use std::fs;
use std::process::Command;

use llvm_compat::translate::{Dialect, Format, Output};

use crate::case::{Case, Run};
use crate::support::nvvm::{Nvvm, Route};
use crate::support::readers::{
    MAIN_RELEASES, Subject, Verdict, full_run, installed_releases, quietly,
};
use crate::support::{succeed, tool};

pub fn judge(case: &Case, run: &Run) -> Verdict {
    let (mut converts, mut is_judged) = (false, false);
    for &dialect in &run.dialects {
        // The outcome lines have said which are refused.
        let Ok(output) = run.convert(case, dialect) else { continue };
        converts = true;
        if is_judged_now(run, dialect) {
            let conversion =
                Conversion { case, run, dialect, subject: subject(run, dialect, &output), output };
            conversion
                .check()
                .map_err(|problem| format!("line {}, for {dialect}: {problem}", run.line + 1))?;
            is_judged = true;
        }
    }
    if (!converts || full_run() && !is_judged) && !run.checks.is_empty() {
        return Err(format!("the checks after line {} never run", run.line + 1));
    }
    Ok(())
}

/// A quick run installs no release for one case alone, and samples a range.
fn is_judged_now(run: &Run, dialect: Dialect) -> bool {
    let major = dialect.llvm_major();
    match dialect.to_string().as_str() {
        _ if full_run() => true,
        _ if run.within_range.contains(&dialect) => MAIN_RELEASES.contains(&major),
        "3.9" | "4" => false,
        _ => major == 3 || installed_releases().contains(&major),
    }
}

/// `None` where no release of LLVM reads the dialect.
fn subject(run: &Run, dialect: Dialect, output: &Output) -> Option<Subject> {
    let subject = match dialect.to_string().as_str() {
        "3.2" | "3.3" | "3.4" | "3.5" | "3.6" | "3.7" => return None,
        name if name.starts_with("nvvm") => return None,
        "spir" => Subject::new(14, output),
        name => Subject::new(name, output),
    };
    let pointers =
        run.flag("--pointers").map_or(dialect.default_pointers(), |name| name.parse().unwrap());
    Some(subject.in_mode(dialect, pointers))
}

struct Conversion<'a> {
    case: &'a Case,
    run: &'a Run,
    dialect: Dialect,
    output: Output,
    subject: Option<Subject>,
}

impl Conversion<'_> {
    fn subject(&self) -> Verdict<&Subject> {
        self.subject.as_ref().ok_or_else(|| "no release reads it".to_owned())
    }

    fn check(&self) -> Verdict {
        match &self.subject {
            Some(subject) => subject.verify()?,
            None if matches!(self.dialect.to_string().as_str(), "3.2" | "3.3" | "3.4") => {
                Nvvm::CUDA_9_2.parse(&String::from_utf8_lossy(&self.output))?
            }
            None => {}
        }
        for group in self.run.checks.chunk_by(|_, next| next.0 != "LOOK") {
            let (view, checks) = match group {
                [(keyword, view), rest @ ..] if keyword == "LOOK" => (view.as_str(), rest),
                _ => ("ir", group),
            };
            let (patterns, actions): (Vec<_>, Vec<_>) = checks.iter().partition(|(keyword, _)| {
                matches!(keyword.as_str(), "HAS" | "THEN" | "LACKS" | "COUNT")
            });
            for (keyword, rest) in actions {
                self.act(keyword, rest)?;
            }
            if view != "ir" || !patterns.is_empty() {
                for (name, text) in self.look(view)? {
                    matches(&text, &patterns)
                        .map_err(|problem| format!("{problem} in {name}:\n{text:.3000}"))?;
                }
            }
        }
        Ok(())
    }

    /// The texts of a view, each with its name.
    fn look(&self, view: &str) -> Verdict<Vec<(String, String)>> {
        let mut words = view.split_whitespace();
        let text = match words.next() {
            Some("ir") if self.output.starts_with(b"BC") => self.subject()?.disassemble()?,
            Some("ir") => String::from_utf8_lossy(&self.output).into_owned(),
            Some("object") => {
                String::from_utf8_lossy(&fs::read(self.subject()?.compile("-O0")?).unwrap())
                    .into_owned()
            }
            Some("assembly") => quietly(self.subject()?.tool("llc").args(words).args(["-o", "-"]))?,
            Some("ptx") => return self.ptx(&words.collect::<Vec<_>>()),
            _ => return Err(format!("there is no view `{view}`")),
        };
        Ok(vec![(format!("the {view}"), text)])
    }

    /// For these GPUs if any are named, and in each format unless the run names one.
    fn ptx(&self, architectures: &[&str]) -> Verdict<Vec<(String, String)>> {
        let mut routes = if architectures.is_empty() { Route::usual() } else { Route::all() };
        routes.retain(|route| {
            let format = if route.format == Format::Text { "ll" } else { "bc" };
            route.nvvm.dialect == self.dialect
                && self.run.flag("--emit").is_none_or(|wanted| wanted == format)
                && (architectures.is_empty()
                    || architectures.contains(&route.architecture.to_string().as_str()))
        });
        if routes.is_empty() {
            return Err("no libNVVM compiles it".to_owned());
        }
        let compile = |route: Route| {
            let ptx = route
                .ptx(self.run.input(self.case))
                .map_err(|problem| format!("{route}: {problem}"))?;
            // The newest compiler spells `membar` as the fence that it is.
            Ok((
                format!("the PTX of {route}"),
                ptx.replace("fence.sc.gpu", "membar.gl").replace("fence.sc.", "membar."),
            ))
        };
        routes.into_iter().map(compile).collect()
    }

    fn act(&self, keyword: &str, rest: &str) -> Verdict {
        match keyword {
            "EXIT" => self.exits(rest),
            "COMPILES" => self.subject()?.compile(rest).map(drop),
            "FILECHECK" => {
                let text = tempfile::NamedTempFile::new().unwrap();
                fs::write(&text, self.subject()?.disassemble()?).unwrap();
                quietly(
                    tool("llvm-14", "FileCheck")
                        .arg(&self.case.path)
                        .arg("--input-file")
                        .arg(text.path()),
                )
                .map(drop)
            }
            _ => Err(format!("there is no check `{keyword}`")),
        }
    }

    /// Takes a status, levels for `llc`, and perhaps `opt` and `with FILE`.
    fn exits(&self, words: &str) -> Verdict {
        let (words, other_half) =
            words.split_once(" with ").map_or((words, None), |(words, name)| (words, Some(name)));
        let other_half =
            other_half.map(|name| Subject::new(22, self.case.neighbour(name).as_bytes()));
        let words: Vec<_> = words.split_whitespace().collect();
        let mut subject = self.subject()?;
        let optimised;
        if words.contains(&"opt") {
            optimised = Subject::new(
                self.dialect,
                &succeed(subject.tool("opt").args(["-O2", "-o", "-"])).stdout,
            );
            subject = &optimised;
        }
        let levels: Vec<_> = words.iter().filter(|word| word.starts_with("-O")).collect();
        if levels.is_empty() {
            return Err("EXIT needs a level, such as -O0".to_owned());
        }
        for level in levels {
            let mut linker = Command::new(if self.case.text.contains("__gxx_personality") {
                "c++"
            } else {
                "cc"
            });
            linker.args(["-Wl,--no-as-needed", "-lm", "-latomic"]);
            linker.args(other_half.as_ref().map(|half| half.compile("-O2")).transpose()?);
            let status = subject.run(level, linker)?.status;
            if status.to_string() != words[0] {
                return Err(format!("at {level} it exits with {status}, not {}", words[0]));
            }
        }
        Ok(())
    }
}

fn matches(text: &str, patterns: &[&(String, String)]) -> Verdict {
    let fits = |line: &str, pattern: &str| {
        pattern.split("[..]").try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    };
    let mut later = text.lines();
    for (keyword, pattern) in patterns {
        let holds = match keyword.as_str() {
            "HAS" => text.lines().any(|line| fits(line, pattern)),
            "THEN" => later.any(|line| fits(line, pattern)),
            "LACKS" => !text.lines().any(|line| fits(line, pattern)),
            _ => {
                let (count, pattern) = pattern.split_once(' ').unwrap();
                text.lines().filter(|line| fits(line, pattern)).count().to_string() == count
            }
        };
        if !holds {
            return Err(format!("`{keyword}: {pattern}` does not hold"));
        }
    }
    Ok(())
}
