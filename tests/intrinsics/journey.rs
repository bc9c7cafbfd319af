//! Takes a batch of calls through conversions to a release's `llc`, and finds those that are stopped.

use std::fs;
use std::process::Command;

use llvm_compat::ErrorKind;
use llvm_compat::translate::{Dialect, convert};

use crate::calls::{Attempt, Form, Machine};
use crate::support::corpus::cached;
use crate::support::output;
use crate::support::readers::{Subject, Verdict};

/// Calls that are made in the same way.
#[derive(Clone, Copy)]
pub struct Calls<'a> {
    pub machine: &'a Machine,
    pub forms: &'a [Form],
    pub attempt: Attempt,
}

impl Calls<'_> {
    fn text(self) -> String {
        let calls: String = self.forms.iter().filter_map(|form| form.call(self.attempt)).collect();
        format!("target triple = \"{}\"\n{calls}", self.machine.triple)
    }

    /// A release takes an intrinsic that it lacks for a function, so the assembly must name none.
    fn compile(self, subject: &Subject) -> Verdict {
        let features: Vec<_> =
            self.machine.features.split_whitespace().map(|name| format!("+{name}")).collect();
        // Some back ends never finish with a call that they do not expect.
        let mut llc = Command::new("sh");
        llc.args(["-c", "ulimit -t 3; exec \"$@\"", "sh"]);
        llc.arg(subject.tool("llc").get_program()).arg(subject.path());
        llc.arg(format!("-mcpu={}", self.attempt.processor));
        llc.arg(format!("-mattr={}", features.join(","))).args(["-o", "-"]);
        let ran = output(llc.env("LLVM_DISABLE_SYMBOLIZATION", "1"));
        let [assembly, errors] = [&ran.stdout, &ran.stderr].map(|it| String::from_utf8_lossy(it));
        if !ran.status.success() {
            let line = errors.lines().find(|line| !line.contains("not a recognized"));
            let culprit = self.forms.iter().find(|form| line_of(&errors, form).is_some());
            let place = culprit.map(|form| format!(" in @{}", form.function())).unwrap_or_default();
            return Err(format!("llc fails{place}: {:.200}", line.unwrap_or_default()));
        }
        match assembly.lines().find(|line| line.contains("llvm.") || line.contains("llvm_$_")) {
            Some(line) => Err(format!("the assembly has `{}`", line.trim())),
            None => Ok(()),
        }
    }

    /// The forms that compile in their own release.
    fn compiling(self) -> Vec<Form> {
        let subject = Subject::new(self.forms[0].release, self.text().as_bytes());
        match self.forms {
            _ if self.compile(&subject).is_ok() => self.forms.to_vec(),
            [_] => Vec::new(),
            // Neighbours tend to fail together.
            _ => {
                let singles = self.forms.chunks(1).map(|forms| Self { forms, ..self });
                singles.flat_map(Self::compiling).collect()
            }
        }
    }

    /// Converts for each release of a route in turn, each of which reads and rewrites the module.
    fn travel(self, route: &[u32]) -> Result<(), Stop> {
        let rewrite = |subject: &Subject, program| {
            let ran = output(subject.tool(program).args(["-o", "-"]));
            let fault = || Stop::Fault(format!("{:.200}", String::from_utf8_lossy(&ran.stderr)));
            if ran.status.success() { Ok(ran.stdout.clone()) } else { Err(fault()) }
        };
        let mut subject = Subject::new(self.forms[0].release, self.text().as_bytes());
        for (step, &release) in route.iter().enumerate() {
            let bitcode = rewrite(&subject, if step == 0 { "llvm-as" } else { "opt" })?;
            subject = match convert(&bitcode, Dialect::llvm(release).unwrap()) {
                Ok(converted) => Subject::new(release, &converted),
                Err(error) if error.kind() == ErrorKind::Unsupported => {
                    return Err(Stop::Refusal(error.message().to_owned()));
                }
                Err(error) => return Err(Stop::Fault(error.to_string())),
            };
        }
        self.compile(&subject).map_err(Stop::Fault)
    }

    /// The forms that do not get through.
    pub fn stopped(self, route: &[u32]) -> Vec<(Form, Stop)> {
        let stop = match self.forms {
            [] => return Vec::new(),
            _ => self.travel(route).err(),
        };
        match (stop, self.forms) {
            (None, _) => Vec::new(),
            (Some(stop), &[form]) => vec![(form, stop)],
            (Some(stop), _) if self.forms.iter().any(|it| stop.of(it).is_some()) => {
                let (mut stopped, mut rest) = (Vec::new(), Vec::new());
                for &form in self.forms {
                    match stop.of(&form) {
                        Some(own) => stopped.push((form, own)),
                        None => rest.push(form),
                    }
                }
                stopped.extend(Calls { forms: &rest, ..self }.stopped(route));
                stopped
            }
            _ => {
                let halves = self.forms.chunks(self.forms.len().div_ceil(2));
                halves.flat_map(|forms| Self { forms, ..self }.stopped(route)).collect()
            }
        }
    }
}

pub enum Stop {
    Refusal(String),
    Fault(String),
}

impl Stop {
    /// The part that is about one form.
    fn of(&self, form: &Form) -> Option<Self> {
        match self {
            Self::Refusal(message) => Some(Self::Refusal(line_of(message, form)?.to_owned())),
            Self::Fault(message) => Some(Self::Fault(line_of(message, form)?.to_owned())),
        }
    }
}

/// The line of a message that names the function of a form.
fn line_of<'a>(message: &'a str, form: &Form) -> Option<&'a str> {
    let function = form.function();
    message
        .lines()
        .find(|line| line.split([' ', '@', ':', ',', ')', '\'']).any(|word| word == function))
}

/// The forms that each attempt makes compile. They depend on LLVM alone, so they are kept.
pub fn attempts(machine: &Machine, forms: &[Form]) -> Vec<(Attempt, Vec<Form>)> {
    let (mut left, mut found) = (forms.to_vec(), Vec::new());
    for attempt in machine.attempts() {
        let mut tried = left.clone();
        tried.retain(|form| form.call(attempt).is_some());
        if tried.is_empty() {
            continue;
        }
        let calls = Calls { machine, forms: &tried, attempt };
        let inputs = (calls.text(), forms[0].release, attempt.processor, calls.machine.features);
        let list = cached("compiling-intrinsics", inputs, |path| {
            let names: Vec<_> = calls.compiling().iter().map(|form| form.name).collect();
            fs::write(path, names.join("\n")).unwrap();
        });
        let names = fs::read_to_string(list).unwrap();
        let compiles = |form: &mut Form| names.lines().any(|name| name == form.name);
        found.push((attempt, left.extract_if(.., compiles).collect()));
    }
    found
}
