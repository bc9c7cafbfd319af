//! One program under one set of flags for one target: its native build, and the same after
//! conversion.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use llvm_compat::ErrorKind;
use llvm_compat::translate::{Dialect, LossClass, Output, convert};
use tempfile::{NamedTempFile, TempDir};

use crate::flags::Flags;
use crate::support::readers::{Verdict, quietly};
use crate::support::{project_path, tool};
use crate::targets::Target;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub target: Target,
    pub flags: Flags,
    pub program: &'static str,
    pub producer: u32,
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { target, flags, program, producer } = self;
        write!(f, "{target:?} {program} clang-{producer} {}", flags.options)
    }
}

pub enum Fate {
    Same,
    Refused(String),
}

/// Both halves of a program as the producer's own `llc` compiles them, and what they print.
pub struct Native {
    recipe: Recipe,
    folder: TempDir,
    printed: String,
}

const HALVES: [usize; 2] = [1, 2];

impl Native {
    pub fn build(recipe: Recipe) -> Verdict<Self> {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let mut native = Self { recipe, folder, printed: String::new() };
        let source = |name| project_path("tests/behaviour/sources").join(name);
        let mut clang = recipe.target.clang(recipe.producer);
        clang.args((recipe.target == Target::X86_64).then_some("-fPIC"));
        quietly(
            clang.args(["-w", "-c", "-o"]).arg(native.file("runtime.o")).arg(source("runtime.c")),
        )?;
        for half in HALVES {
            let bitcode = native.file(format!("{half}.bc"));
            let mut clang = recipe.target.clang(recipe.producer);
            clang.args(["-w", "-c", "-emit-llvm", &format!("-DHALF={half}")]);
            clang.args(recipe.flags.options.split(' '));
            clang.args(native.is_cxx().then_some("-std=c++17"));
            if recipe.target == Target::Wasm {
                clang.args(["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"]);
            }
            quietly(clang.arg(source(recipe.program)).arg("-o").arg(&bitcode))?;
            native.compile(&recipe.producer.to_string(), &bitcode)?;
        }
        native.printed = native.run(HALVES.map(|half| native.file(format!("{half}.bc.o"))))?;
        Ok(native)
    }

    /// Converts both halves, has the release's `opt` optimise one of them and its `llc` compile
    /// both, and runs each beside the other half of the native build.
    pub fn compare(&self, release: &str, optimised_half: usize) -> Verdict<Fate> {
        let dialect: Dialect = release.parse().unwrap();
        let mut outputs = Vec::new();
        for half in HALVES {
            match convert(&fs::read(self.file(format!("{half}.bc"))).unwrap(), dialect) {
                Ok(output) => outputs.push(output),
                Err(error) if error.kind() == ErrorKind::Unsupported => {
                    return Ok(Fate::Refused(error.message().to_owned()));
                }
                Err(error) => return Err(error.message().to_owned()),
            }
        }
        for (half, output) in HALVES.into_iter().zip(&outputs) {
            self.compare_half(release, half, half == optimised_half, output).map_err(
                |problem| {
                    let route = if half == optimised_half { "opt and llc" } else { "llc" };
                    format!("half {half} through {route}: {problem}")
                },
            )?;
        }
        Ok(Fate::Same)
    }

    /// Keeps the files, for a look at a failure.
    pub fn keep(self) -> PathBuf {
        self.folder.keep()
    }

    fn compare_half(&self, release: &str, half: usize, optimise: bool, output: &Output) -> Verdict {
        let mut module = self.file(format!("{half}-{release}"));
        fs::write(&module, output).unwrap();
        if optimise {
            let optimised = self.file(format!("{half}-{release}-opt"));
            let mut opt = tool(&format!("llvm-{release}"), "opt");
            opt.args(self.recipe.target.machine_options());
            quietly(opt.arg("-O2").arg(&module).arg("-o").arg(&optimised))?;
            module = optimised;
        }
        if release == "23" && self.recipe.flags.options.contains("whole-program-vtables") {
            // Its `llc` leaves this step to the link, also for its own clang's output.
            let lowered = self.file(format!("{half}-{release}-lowered"));
            let mut opt = tool("llvm-23", "opt");
            quietly(opt.arg("-passes=drop-type-tests").arg(&module).arg("-o").arg(&lowered))?;
            module = lowered;
        }
        let mut objects = HALVES.map(|half| self.file(format!("{half}.bc.o")));
        let native = std::mem::replace(&mut objects[half - 1], self.compile(release, &module)?);
        let admits_loss =
            output.report().losses().iter().any(|loss| {
                matches!(loss.class(), LossClass::Hardening | LossClass::Instrumentation)
            });
        if let Some(marker) = self.recipe.flags.marker.filter(|_| !admits_loss && !optimise)
            && contains(&native, marker)
            && !contains(&objects[half - 1], marker)
        {
            return Err(format!("the object lacks `{marker}`, and no loss was reported"));
        }
        let printed = self.run(objects)?;
        match printed.lines().zip(self.printed.lines()).find(|(got, wanted)| got != wanted) {
            Some((got, wanted)) => Err(format!("it printed `{got}` in place of `{wanted}`")),
            None if printed != self.printed => Err("it printed too few lines".to_owned()),
            None => Ok(()),
        }
    }

    fn compile(&self, release: &str, module: &Path) -> Verdict<PathBuf> {
        let object = PathBuf::from(format!("{}.o", module.display()));
        let level = if self.recipe.flags.options.starts_with("-O0") { "-O0" } else { "-O2" };
        let mut llc = tool(&format!("llvm-{release}"), "llc");
        let target = self.recipe.target;
        llc.arg(level).args(target.machine_options()).arg(module);
        if target.writes_objects(release) {
            quietly(llc.args(["-filetype=obj", "-o"]).arg(&object))?;
        } else {
            let assembly = self.file("module.s");
            // It names the first file twice and gives only some a checksum, which clang does not take.
            let text = quietly(llc.args(["-o", "-"]))?;
            let lines = text.split_inclusive('\n').filter(|line| !line.starts_with("\t.file\t0 "));
            let lines = lines.map(|line| match line.split_once(" md5 0x") {
                Some((file, _)) => format!("{file}\n"),
                None => line.to_owned(),
            });
            fs::write(&assembly, lines.collect::<String>()).unwrap();
            quietly(target.clang(22).args(["-w", "-c"]).arg(assembly).arg("-o").arg(&object))?;
        }
        Ok(object)
    }

    fn run(&self, halves: [PathBuf; 2]) -> Verdict<String> {
        let Recipe { target, flags, .. } = self.recipe;
        let (runtime, program) = (self.file("runtime.o"), self.file("program.exe"));
        let mut linker = target.linker(&[&halves[0], &halves[1], &runtime], self.is_cxx());
        if flags.has_runtime {
            linker.args(flags.options.split(' '));
            linker.args(self.is_cxx().then_some("-fsanitize-link-c++-runtime"));
        }
        printed_by(linker.arg("-o").arg(&program))
            .map_err(|problem| format!("the link {problem}"))?;
        printed_by(&mut target.run(&program)).map_err(|problem| format!("the program {problem}"))
    }

    fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    fn is_cxx(&self) -> bool {
        self.recipe.program.ends_with(".cpp")
    }
}

/// Through a file, since Wine's services would keep a pipe open.
fn printed_by(command: &mut Command) -> Verdict<String> {
    let [printed, errors] = [(); 2].map(|()| NamedTempFile::new().unwrap());
    command.stdout(printed.reopen().unwrap()).stderr(errors.reopen().unwrap());
    let status = command.stdin(Stdio::null()).status().unwrap();
    let text =
        |file: &NamedTempFile| String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
    if !status.success() {
        return Err(format!("ended with {status}:\n{:.500}", text(&errors)));
    }
    Ok(text(&printed))
}

fn contains(file: &Path, text: &str) -> bool {
    fs::read(file).unwrap().windows(text.len()).any(|window| window == text.as_bytes())
}
