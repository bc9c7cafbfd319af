//! The sweep over processors: after conversion each release's back end has the instructions that the
//! producer's had, or fewer and a report, and passes floats in the same registers.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use llvm_compat::translate::{Dialect, Format, Options, convert};

use crate::support::readers::{Subject, Verdict, assemble, check_all, full_run, quietly};
use crate::support::{output, project_path, stdout, succeed, tool, tool_prefix};
use crate::targets::Target;

/// A triple, the flag by which clang takes a processor, and the target whose releases have it.
const FAMILIES: &[(&str, &str, Target)] = &[
    ("x86_64-unknown-linux-gnu", "-march", Target::X86_64),
    ("armv7-unknown-none-eabihf", "-mcpu", Target::Arm),
    ("aarch64-unknown-linux-gnu", "-mcpu", Target::AArch64),
    ("riscv64-unknown-linux-gnu", "-mcpu", Target::RiscV),
    ("powerpc64le-unknown-linux-gnu", "-mcpu", Target::PowerPc),
    ("wasm32-unknown-unknown", "-mcpu", Target::Wasm),
];
/// Features that clang names and that only tune, add system registers, or are a part of another.
const NO_NEW_INSTRUCTIONS: [&str; 9] =
    ["fusion", "zcz", "mec", "rme", "armv8-m.main", "zbkc", "zcd", "zcf", "zvknha"];
const QUICK_RELEASES: [&str; 3] = ["7", "19", "22"];
const QUICK_PROCESSORS: usize = 12;

const DECLARATIONS: &str =
    "declare float @llvm.fma.f32(float, float, float)\ndeclare float @llvm.floor.f32(float)";

type Features = BTreeSet<String>;

/// What a function is compiled for.
#[derive(Clone)]
struct Choice {
    processor: String,
    features: String,
}

impl Choice {
    fn stated_in(text: &str, function: &str) -> Self {
        let definition = text.lines().find(|line| line.contains(&format!("@{function}("))).unwrap();
        let group = definition.split(' ').find(|word| word.starts_with('#'));
        let start = format!("attributes {} ", group.unwrap_or("none"));
        let attributes = text.lines().find(|line| line.starts_with(&start)).unwrap_or(definition);
        let value = |key: &str| {
            let rest = attributes.split_once(&format!("\"{key}\"=\"")).map_or("\"", |it| it.1);
            rest[..rest.find('"').unwrap()].to_owned()
        };
        Self { processor: value("target-cpu"), features: value("target-features") }
    }

    fn function(&self, name: &str) -> String {
        let Self { processor, features } = self;
        let features =
            (!features.is_empty()).then(|| format!("\"target-features\"=\"{features}\""));
        format!(
            "define double @{name}(float %a, float %b, double %c) \"target-cpu\"=\"{processor}\" {} {{
               %sum = fadd float %a, %b
               %fused = call float @llvm.fma.f32(float %sum, float %a, float %b)
               %whole = call float @llvm.floor.f32(float %fused)
               %wide = fpext float %whole to double
               %total = fadd double %wide, %c
               ret double %total
             }}\n",
            features.unwrap_or_default()
        )
    }
}

/// The names under a heading of `llc -mcpu=help`.
fn listed(release: &str, triple: &str, heading: &str) -> Vec<String> {
    let mut llc = tool(&format!("llvm-{release}"), "llc");
    let help =
        output(llc.args([&format!("-mtriple={triple}"), "-mcpu=help", "-o", "/dev/null"])).stderr;
    let help = String::from_utf8_lossy(&help);
    let lines = help.lines().skip_while(|line| !line.starts_with(heading)).skip(2);
    lines.map_while(|line| Some(line.split_once(" - ")?.0.trim().to_owned())).collect()
}

/// Each processor as clang describes it, and by its name alone as rustc does.
fn choices(producer: &str, triple: &str, flag: &str) -> Vec<Choice> {
    let mut names = listed(producer, triple, "Available CPUs");
    if !full_run() {
        names = fastrand::Rng::with_seed(14).choose_multiple(names, QUICK_PROCESSORS);
    }
    let mut choices = Vec::new();
    for name in names {
        let mut clang = tool(&format!("clang-{producer}"), "clang");
        clang.args([format!("--target={triple}"), format!("{flag}={name}")]);
        clang
            .args(["-S", "-emit-llvm", "-o", "-"])
            .arg(project_path("tests/behaviour/sources/sum.c"));
        // It rejects the processors of the family's other width.
        let compiled = output(&mut clang);
        if compiled.status.success() {
            choices.push(Choice::stated_in(&String::from_utf8_lossy(&compiled.stdout), "sum"));
            choices.push(Choice { processor: name, features: String::new() });
        }
    }
    assert!(!choices.is_empty(), "clang {producer} takes no processor for {triple}");
    choices
}

fn oracle(release: &str) -> PathBuf {
    let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("features-{release}"));
    let source = project_path("tests/behaviour/features.cpp");
    let age = |path: &PathBuf| fs::metadata(path).and_then(|file| file.modified()).ok();
    if age(&program) < age(&source) {
        let prefix = tool_prefix(&format!("llvm-{release}"));
        let libraries = stdout(tool(&format!("llvm-{release}"), "llvm-config").arg("--libs"));
        let mut compiler = Command::new("c++");
        compiler.args([
            "-std=c++17",
            "-w",
            "-fno-rtti",
            "-DNDEBUG",
            "-include",
            "limits",
            "-no-pie",
        ]);
        // The oldest packages were built for the older strings of GCC's library.
        compiler
            .args(["3.8", "3.9", "4"].contains(&release).then_some("-D_GLIBCXX_USE_CXX11_ABI=0"));
        compiler
            .arg("-I")
            .arg(prefix.join("include"))
            .arg(source)
            .arg("-L")
            .arg(prefix.join("lib"));
        compiler
            .args(libraries.split_whitespace())
            .args(["-lz", "-Wl,--unresolved-symbols=ignore-all"]);
        succeed(
            compiler.arg(format!("-Wl,-rpath,{}/lib", prefix.display())).arg("-o").arg(&program),
        );
    }
    program
}

/// Which of `names` the release's back end turns on for each choice.
fn effective(
    release: &str,
    triple: &str,
    names: &Features,
    choices: &[Choice],
) -> Verdict<Vec<Features>> {
    let mut lines = String::new();
    for Choice { processor, features } in choices {
        writeln!(lines, "{processor} {features}").unwrap();
    }
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, lines).unwrap();
    let mut oracle = Command::new(oracle(release));
    let answers = quietly(oracle.arg(triple).args(names).stdin(input.reopen().unwrap()))?;
    Ok(answers.lines().map(|line| line.split_whitespace().map(str::to_owned).collect()).collect())
}

/// For each function, the instructions by which it shows its floating-point unit. The names of
/// ARM's features for that have changed their meaning.
fn float_instructions(release: &str, module: &[u8]) -> Verdict<Vec<Vec<&'static str>>> {
    let assembly = quietly(Subject::new(release, module).tool("llc").args(["-o", "-"]))?;
    let used = |code: &str| {
        let all = ["vadd.f32", "vfma.f32", "vrintm.f32", "vadd.f64"];
        all.into_iter().filter(|name| code.contains(name)).collect()
    };
    Ok(assembly.split("\nsum").skip(1).map(used).collect())
}

struct Family {
    triple: &'static str,
    producer: &'static str,
    choices: Vec<Choice>,
    /// The features that clang ever names, which leaves out those that only tune.
    instructions: Features,
}

impl Family {
    fn new(triple: &'static str, flag: &str, producer: &'static str) -> Self {
        let choices = choices(producer, triple, flag);
        let entries = choices.iter().flat_map(|choice| choice.features.split(','));
        let named: Features =
            entries.filter_map(|entry| entry.get(1..)).map(str::to_owned).collect();
        let mut instructions = Features::from_iter(listed(producer, triple, "Available features"));
        let is_float_unit = |name: &str| name.starts_with("vfp") || name.starts_with("fp-armv8");
        instructions.retain(|name| {
            named.contains(name)
                && !NO_NEW_INSTRUCTIONS.contains(&name.as_str())
                && !(triple.starts_with("arm") && is_float_unit(name))
        });
        Self { triple, producer, choices, instructions }
    }

    fn module(&self, choices: &[Choice]) -> Vec<u8> {
        let functions = choices.iter().enumerate().map(|(at, it)| it.function(&format!("sum{at}")));
        let text = format!(
            "target triple = \"{}\"\n{}",
            self.triple,
            functions.collect::<String>() + DECLARATIONS
        );
        assemble(self.producer, &text)
    }

    fn check(&self, release: &str) -> Verdict {
        let options = Options::new(release.parse::<Dialect>().unwrap()).format(Format::Text);
        let module = self.module(&self.choices);
        let output = convert(&module, options.clone()).map_err(|error| error.to_string())?;
        let text = String::from_utf8_lossy(&output);
        let converted: Vec<_> = (0..self.choices.len())
            .map(|at| Choice::stated_in(&text, &format!("sum{at}")))
            .collect();

        let mut shared = Features::from_iter(listed(release, self.triple, "Available features"));
        shared.retain(|name| self.instructions.contains(name));
        let before = effective(self.producer, self.triple, &shared, &self.choices)?;
        let after = effective(release, self.triple, &shared, &converted)?;
        let nothing = Choice { processor: String::new(), features: String::new() };
        let of_triple = effective(release, self.triple, &shared, &[nothing])?.remove(0);
        let mut problems = BTreeMap::<String, BTreeSet<&str>>::new();
        for ((choice, before), after) in self.choices.iter().zip(before).zip(after) {
            let gained: Vec<_> =
                after.difference(&before).filter(|it| !of_triple.contains(*it)).cloned().collect();
            if !gained.is_empty() {
                problems
                    .entry(format!("gain {}", gained.join(" ")))
                    .or_default()
                    .insert(&choice.processor);
            }
            // A bare name asks for whatever the back end knows of that processor.
            let lost: Vec<_> = before
                .difference(&after)
                .filter(|it| choice.features.contains(&format!("+{it}")))
                .cloned()
                .collect();
            let is_reported = || {
                let alone = convert(&self.module(std::slice::from_ref(choice)), options.clone());
                !alone.unwrap().report().losses().is_empty()
            };
            if !lost.is_empty() && !is_reported() {
                problems
                    .entry(format!("lose {}", lost.join(" ")))
                    .or_default()
                    .insert(&choice.processor);
            }
        }
        if self.triple.starts_with("arm") {
            let before = float_instructions(self.producer, &module)?;
            assert!(before.len() == self.choices.len() && before.iter().any(|it| !it.is_empty()));
            let after = float_instructions(release, &output)?;
            for (at, (before, after)) in before.iter().zip(after).enumerate() {
                let keeps_convention = before.first() == after.first();
                if !keeps_convention || after.iter().any(|name| !before.contains(name)) {
                    let what = format!("use {after:?} for {before:?}");
                    problems.entry(what).or_default().insert(&self.choices[at].processor);
                }
            }
        }
        let lines = problems.iter().map(|(what, names)| format!("\n  {what}: {names:?}"));
        if problems.is_empty() { Ok(()) } else { Err(lines.collect()) }
    }
}

#[test]
fn no_processor_gains_an_instruction_or_loses_one_unreported() {
    let producers = if full_run() { &["22", "14"][..] } else { &["22"] };
    let mut families = Vec::new();
    for &(triple, flag, target) in FAMILIES {
        families
            .extend(producers.iter().map(|producer| (Family::new(triple, flag, producer), target)));
    }
    let is_wanted = |release: &&&str| full_run() || QUICK_RELEASES.contains(release);
    let releases = Target::X86_64.releases().iter().filter(is_wanted);
    check_all(releases.map(|&release| (format!("the oracle of {release}"), release)), |release| {
        oracle(release);
        Ok(())
    });
    let cases = families.iter().flat_map(|(family, target)| {
        target.releases().iter().filter(is_wanted).map(move |&release| {
            (format!("{} from {} to {release}", family.triple, family.producer), (family, release))
        })
    });
    check_all(cases, |(family, release)| family.check(release));
}
