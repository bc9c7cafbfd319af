//! Finds the cases and reads their headers.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use llvm_compat::translate::internals::convert_checked;
use llvm_compat::translate::{Dialect, Format, Options, Output};

use crate::support::project_path;
use crate::support::readers::{assemble, assemble_unverified};

/// Starts a line that states an outcome.
pub const OUTCOME: &str = ";= ";

pub struct Case {
    /// Such as `layouts/wide-field.ll`.
    pub name: String,
    pub path: PathBuf,
    pub text: String,
    pub runs: Vec<Run>,
}

/// A `RUN` line, with the checks that follow it.
#[derive(Default)]
pub struct Run {
    /// Its index among the lines of the file.
    pub line: usize,
    pub dialects: Vec<Dialect>,
    /// The dialects that only a range names.
    pub within_range: Vec<Dialect>,
    /// Each with its keyword.
    pub checks: Vec<(String, String)>,
    /// The other words of the line: each flag with its value, if it takes one.
    flags: Vec<(String, String)>,
    input: OnceLock<Vec<u8>>,
    signatures: OnceLock<Vec<u8>>,
}

impl Case {
    pub fn all() -> Vec<Self> {
        let root = project_path("tests/cases");
        let mut paths = Vec::new();
        for topic in entries(&root).into_iter().filter(|path| path.is_dir()) {
            paths.extend(entries(&topic).into_iter().filter(|path| path.is_file()));
        }
        paths.into_iter().map(|path| Self::read(&root, path)).collect()
    }

    fn read(root: &Path, path: PathBuf) -> Self {
        let name = path.strip_prefix(root).unwrap().display().to_string();
        let text = fs::read_to_string(&path).unwrap();
        let mut runs: Vec<Run> = Vec::new();
        // Runs with no check between them share the checks that follow.
        let mut sharing = 0;
        for (index, line) in text.lines().enumerate().take_while(|(_, line)| line.starts_with(';'))
        {
            let Some((keyword, rest)) = directive(line) else { continue };
            if keyword == "RUN" {
                if runs.last().is_some_and(|run| !run.checks.is_empty()) {
                    sharing = runs.len();
                }
                runs.push(Run::parse(index, rest));
            } else {
                assert!(!runs.is_empty(), "{name}: `{line}` follows no RUN line");
                for run in &mut runs[sharing..] {
                    run.checks.push((keyword.to_owned(), rest.to_owned()));
                }
            }
        }
        assert!(!runs.is_empty(), "{name} has no RUN line");
        Self { name, path, text, runs }
    }

    /// The text of a file that a line of the header names.
    pub fn neighbour(&self, name: &str) -> String {
        fs::read_to_string(self.path.with_file_name(name)).unwrap()
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The keyword and the rest of a line such as `; HAS: ret`.
fn directive(line: &str) -> Option<(&str, &str)> {
    let (keyword, rest) = line.strip_prefix("; ")?.split_once(':')?;
    let is_keyword = keyword.bytes().all(|byte| byte.is_ascii_uppercase());
    is_keyword.then_some((keyword, rest.trim_start()))
}

impl Run {
    fn parse(line: usize, text: &str) -> Self {
        let mut run = Self { line, ..Self::default() };
        let mut words = text.split_whitespace();
        while let Some(flag) = words.next() {
            let value = match flag {
                "--deny-loss" | "--strip-debug" | "--unverified" => "",
                "--emit"
                | "--from"
                | "--pointers"
                | "--rename"
                | "--signatures"
                | "--through"
                | "--to"
                | "--vendor-intrinsics" => words.next().unwrap(),
                _ => panic!("`{flag}` is unknown in `RUN: {text}`"),
            };
            run.flags.push((flag.to_owned(), value.to_owned()));
        }
        let list = run.flag("--to").unwrap().to_owned();
        for item in list.split(',') {
            let (first, last) = item.split_once("..").unwrap_or((item, item));
            let [first, last] = [first, last].map(|name| name.parse::<Dialect>().unwrap());
            let between = Dialect::all().skip_while(|&it| it != first).take_while(|&it| it != last);
            let between: Vec<_> = between.collect();
            run.within_range.extend(between.iter().skip(1));
            run.dialects.extend(between.into_iter().chain([last]));
        }
        run
    }

    pub fn flag(&self, wanted: &str) -> Option<&str> {
        self.flags.iter().find(|(flag, _)| flag == wanted).map(|(_, value)| value.as_str())
    }

    /// The bitcode that is converted.
    pub fn input(&self, case: &Case) -> &[u8] {
        self.input.get_or_init(|| {
            let producer = self.flag("--from").unwrap_or("22");
            let mut bitcode = match self.flag("--unverified") {
                Some(_) => assemble_unverified(producer, &case.text),
                None => assemble(producer, &case.text),
            };
            if let Some((old, new)) = self.flag("--rename").and_then(|names| names.split_once('='))
            {
                let at =
                    bitcode.windows(old.len()).position(|bytes| bytes == old.as_bytes()).unwrap();
                bitcode[at..at + old.len()].copy_from_slice(new.as_bytes());
            }
            if let Some(dialect) = self.flag("--through") {
                bitcode = convert_checked(&bitcode, dialect.parse::<Dialect>().unwrap())
                    .unwrap()
                    .into_bytes();
            }
            bitcode
        })
    }

    pub fn options(&self, case: &Case, dialect: Dialect) -> Options {
        let mut options = Options::new(dialect)
            .strip_debug(self.flag("--strip-debug").is_some())
            .deny_loss(self.flag("--deny-loss").is_some());
        if let Some(format) = self.flag("--emit") {
            options = options.format(if format == "ll" { Format::Text } else { Format::Bitcode });
        }
        if let Some(pointers) = self.flag("--pointers") {
            options = options.pointers(pointers.parse().unwrap());
        }
        if let Some(prefix) = self.flag("--vendor-intrinsics") {
            options = options.vendor_intrinsics(prefix);
        }
        if let Some(name) = self.flag("--signatures") {
            options = options
                .signatures(self.signatures.get_or_init(|| assemble(14, &case.neighbour(name))));
        }
        options
    }

    /// Verifies after each pass.
    pub fn convert(&self, case: &Case, dialect: Dialect) -> llvm_compat::Result<Output> {
        convert_checked(self.input(case), self.options(case, dialect))
    }
}
