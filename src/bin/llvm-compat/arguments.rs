//! The commands, their options and their help.

use std::ffi::{OsStr, OsString};
use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};
use clap_complete::Shell;
use llvm_compat::Pointers;
use llvm_compat::translate::{Dialect, Embedded, Format, LossClass, Options};

use crate::tools;

pub const PROGRAM: &str = "llvm-compat";
/// Names the linker to run, where this program is called in a linker's place.
const LINKER_VARIABLE: &str = "LLVM_COMPAT_LINKER";

/// Runs programs that are pinned to one LLVM on another, and converts LLVM IR between releases.
#[derive(Parser)]
#[command(name = PROGRAM, version, after_help = "\
Examples:
  llvm-compat shim 18 -- cargo build
  llvm-compat convert app.bc --to 7 -o app-7.bc
  llvm-compat link -- clang-14 -flto=thin main.o libnew.a
  llvm-compat info app.bc
  llvm-compat run app.bc -- input.txt

`llvm-compat COMMAND --help` describes each command. The exit status is 0 for success, 1 for an
error and 2 for wrong usage.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

impl Arguments {
    /// Cargo's linker is a path with no arguments, so a variable can stand for `link -- LINKER`.
    pub fn of_process() -> Self {
        let mut words: Vec<_> = std::env::args_os().collect();
        let is_ours = |word: &OsString| {
            ["help", "-h", "--help", "-V", "--version"].iter().any(|known| word == known)
                || word.to_str().is_some_and(Command::has_subcommand)
        };
        let linker = std::env::var_os(LINKER_VARIABLE).filter(|linker| !linker.is_empty());
        if let Some(linker) = linker.filter(|_| !words.get(1).is_none_or(is_ours)) {
            words.splice(1..1, ["link".into(), "--".into(), linker]);
        }
        Self::try_parse_from(&words).unwrap_or_else(|error| with_tip(error, &words).exit())
    }
}

/// Adds a tip where the likely mistake is a forgotten `--`.
fn with_tip(mut error: clap::Error, words: &[OsString]) -> clap::Error {
    let tip = match words.get(1).and_then(|command| command.to_str()) {
        Some("shim") => "put `--` before the command, as in `llvm-compat shim 18 -- cargo build`",
        Some("link") => "put `--` before the command, as in `llvm-compat link -- clang-14 main.o`",
        Some("run") => "put `--` before the program's arguments",
        _ => return error,
    };
    let is_option = matches!(
        error.get(ContextKind::InvalidArg),
        Some(ContextValue::String(word)) if word.starts_with('-')
    );
    if error.kind() == ErrorKind::UnknownArgument && !is_option {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

#[derive(Subcommand)]
pub enum Command {
    /// Show which LLVM wrote a file, or which one this program was built with
    #[command(after_help = "\
Examples:
  llvm-compat info
  llvm-compat info libnew.a
  llvm-compat info app.bc --json")]
    Info(Info),

    /// Compile a module with the JIT and run its `main`
    #[command(after_help = "\
Examples:
  llvm-compat run hello.ll
  clang -c -emit-llvm wc.c -o - | llvm-compat run - -- notes.txt

The exit status is the program's.")]
    Run(Run),

    /// Convert a module, an object or an archive for another release of LLVM
    #[command(after_help = "\
Examples:
  llvm-compat convert app.bc --to 7 -o app-7.bc
  llvm-compat convert app.ll --to 3.2 -o app-3.2.ll
  llvm-compat convert libnew.a --to /usr/bin/ld.lld-14 -o libold.a
  llvm-compat convert *.o --to 14 --out-dir old --json
  llvm-compat convert kernel.bc --to nvvm-2 -o kernel.nvvm.bc
  llvm-compat convert old.bc --to 15 --pointers opaque --emit ll
  clang -c -emit-llvm app.c -o - | llvm-compat convert - --to 11 | llc-11

A dialect is the IR that one release of LLVM, or one GPU toolchain, accepts. Whatever has to be dropped,
such as an optimisation hint, is reported on standard error. If the dialect cannot express a construct
that affects behaviour, the error names it and the output file is left as it was.")]
    Convert(Convert),

    /// Run a link command, after converting the inputs that are too new for its linker
    #[command(after_help = "\
Examples:
  llvm-compat link -- clang-14 -flto=thin -fuse-ld=lld main.o -L. -lnew
  make CC='llvm-compat link -- clang-14'
  LLVM_COMPAT_LINKER=clang-14 RUSTFLAGS='-Clinker-plugin-lto -Clinker=llvm-compat \\
    -Clink-self-contained=-linker -Clink-arg=-fuse-ld=lld' cargo build

Your files are not changed: the linker gets converted copies from a cache. The exit status is the
linker's.")]
    Link(Link),

    /// Build or run a crate that is pinned to one LLVM on the LLVM that is installed
    #[command(after_help = "\
Examples:
  llvm-compat shim -- cargo test
  llvm-compat shim 21 -- cargo install llql
  export LLVM_SYS_181_PREFIX=\"$(llvm-compat shim 18)\"
  llvm-compat shim 18 --report

The guest is the release that the crate pins, and the host is the installed LLVM that stands in for
it. LLVM_COMPAT_VERSION or LLVM_COMPAT_PREFIX chooses the host. The first use of a host compiles the
shim, which needs the host's headers and a C++ compiler.

The exit status is the command's. With no command, this prints the path of a folder that llvm-sys
takes for an installation of the guest.")]
    Shim(Shim),

    /// Print a script that completes these commands in a shell
    #[command(after_help = "\
Examples:
  llvm-compat completions bash > ~/.local/share/bash-completion/completions/llvm-compat
  llvm-compat completions fish > ~/.config/fish/completions/llvm-compat.fish")]
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct Info {
    /// Bitcode, text, an object or an archive; `-` is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,

    /// The folder within which a thin archive's members must lie
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub thin_root: Option<PathBuf>,

    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Run {
    /// Bitcode or text; `-` is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,

    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<OsString>,
}

#[derive(Args)]
pub struct Convert {
    /// Bitcode, text, objects or archives, told apart by content; `-` is standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,

    /// What to write: an LLVM release (3.2 to 3.9, 4 to 23, or a version such as 14.0.6), nvvm-legacy,
    /// nvvm-1, nvvm-2 or spir; or the tool that is to read it, such as clang-14 or /usr/bin/ld.lld
    #[arg(long, value_name = "DIALECT", value_parser = DialectParser, hide_possible_values = true)]
    pub to: Dialect,

    /// The release that textual input comes from [default: the newest that fits, or 14 if its
    /// pointers are typed]
    #[arg(long, value_name = "RELEASE", value_parser = DialectParser, hide_possible_values = true)]
    pub from: Option<Dialect>,

    /// The file to write or replace, which may be the input; `-` is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,

    /// Write each FILE into this folder, under its own name
    #[arg(long, value_name = "DIR", conflicts_with = "output", value_hint = ValueHint::DirPath)]
    pub out_dir: Option<PathBuf>,

    /// Bitcode or text [default: by OUT's extension, else bitcode where the dialect has it]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(FORMATS))]
    pub emit: Option<Format>,

    /// The pointers to write [default: typed up to 15, opaque from 16]
    #[arg(long, value_name = "MODE", value_parser = one_of(POINTERS))]
    pub pointers: Option<Pointers>,

    /// Take the types of functions and globals, by name, from this module with typed pointers
    #[arg(long, value_name = "TYPED", value_hint = ValueHint::FilePath)]
    pub signatures: Option<PathBuf>,

    /// What to do with bitcode inside an ELF object; `auto` converts it if the dialect's linker
    /// would use it, and removes it otherwise
    #[arg(long, value_name = "WHAT", default_value = "auto", value_parser = one_of(EMBEDDED))]
    pub embedded: Embedded,

    /// The folder within which a thin archive's members must lie [default: the current folder, or the
    /// archive's own if that is outside it]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub thin_root: Option<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Link {
    /// The linker's release of LLVM [default: what the linker or clang says]
    #[arg(long, value_name = "DIALECT", value_parser = DialectParser, hide_possible_values = true)]
    pub to: Option<Dialect>,

    /// Where converted inputs are kept [default: llvm-compat/link in the user's cache]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub cache_dir: Option<PathBuf>,

    #[command(flatten)]
    pub common: Common,

    /// The linker or compiler driver, such as ld.lld or clang, with its arguments
    #[arg(last = true, required = true, value_name = "COMMAND", value_hint = ValueHint::CommandWithArguments)]
    pub command: Vec<OsString>,
}

// What `convert` and `link` share. A doc comment would replace their help.
#[derive(Args)]
pub struct Common {
    /// How many threads to convert with [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,

    /// Keep unknown intrinsics whose names start with PREFIX, for a fork of LLVM that has them
    #[arg(long, value_name = "PREFIX")]
    pub vendor_intrinsics: Vec<String>,

    /// Leave out all debug info
    #[arg(long)]
    pub strip_debug: bool,

    /// Fail rather than drop anything
    #[arg(long)]
    pub deny_loss: bool,

    /// Fail rather than drop something of these classes
    #[arg(long, value_name = "CLASS", value_delimiter = ',', value_parser = loss_class())]
    pub deny: Vec<LossClass>,

    /// List each kind of optimisation hint that is dropped
    #[arg(short, long, conflicts_with = "quiet")]
    pub verbose: bool,

    /// Do not report what is dropped
    #[arg(short, long)]
    pub quiet: bool,
}

impl Common {
    pub fn jobs(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }

    pub fn options(&self, dialect: Dialect) -> Options {
        let options = Options::new(dialect).strip_debug(self.strip_debug).deny_loss(self.deny_loss);
        let options = self.deny.iter().fold(options, |options, &class| options.deny(class));
        self.vendor_intrinsics.iter().fold(options, Options::vendor_intrinsics)
    }
}

#[derive(Args)]
pub struct Shim {
    /// The LLVM release that the crate pins, such as 18 [default: that of the Cargo project here]
    pub guest: Option<String>,

    /// List the functions that the host cannot carry out, and the known differences
    #[arg(long, conflicts_with = "command")]
    pub report: bool,

    /// Print the report as one JSON object
    #[arg(long, requires = "report")]
    pub json: bool,

    /// The command to run, with its arguments
    #[arg(last = true, value_name = "COMMAND", value_hint = ValueHint::CommandWithArguments)]
    pub command: Vec<OsString>,
}

/// The script that completes these commands in a shell.
pub fn completions(shell: Shell) -> String {
    // In a script for bash, clap_complete takes a hyphen in the name for the start of a subcommand.
    let name = if shell == Shell::Bash { PROGRAM.replace('-', "_") } else { PROGRAM.to_owned() };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), &name, &mut script);
    String::from_utf8_lossy(&script).replace(&format!(" {name}\n"), &format!(" {PROGRAM}\n"))
}

/// The words for `--emit`, which are the usual extensions too.
pub const FORMATS: [(&str, Format); 2] = [("bc", Format::Bitcode), ("ll", Format::Text)];
const POINTERS: [(&str, Pointers); 2] = [("typed", Pointers::Typed), ("opaque", Pointers::Opaque)];
const EMBEDDED: [(&str, Embedded); 3] =
    [("auto", Embedded::Auto), ("convert", Embedded::Convert), ("remove", Embedded::Remove)];

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(word, _)| word))
        .map(move |word| choices.iter().find(|choice| choice.0 == word).unwrap_or(&choices[0]).1)
}

fn loss_class() -> impl TypedValueParser<Value = LossClass> {
    let names = LossClass::all().map(|class| class.to_string());
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// Offers the dialects for completion, but explains a wrong one in the library's words.
#[derive(Clone)]
struct DialectParser;

impl TypedValueParser for DialectParser {
    type Value = Dialect;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Dialect, clap::Error> {
        let parsed = tools::dialect_named(value);
        parsed.map_err(|message| command.clone().error(ErrorKind::InvalidValue, message))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Dialect::all().map(|dialect| PossibleValue::new(dialect.to_string()))))
    }
}
