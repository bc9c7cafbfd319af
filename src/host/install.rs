//! One installed LLVM, as its `llvm-config` describes it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::platform::{Family, Platform};
use super::settings::Linkage;
use super::version::Version;

/// What went wrong with an `llvm-config`, as the rest of a sentence about it.
pub type Reason = String;

#[derive(Clone, Debug)]
pub struct Install {
    pub config: PathBuf,
    pub version: Version,
    pub prefix: PathBuf,
    pub bin_dir: PathBuf,
    pub include_dir: PathBuf,
    pub lib_dir: PathBuf,
    pub triple: String,
    pub has_assertions: bool,
    pub has_rtti: bool,
    /// The output of `--cxxflags`.
    pub cxxflags: String,
    /// The file names of the shared libraries that exist; usually one.
    pub shared_libraries: Vec<String>,
    /// The file names of the archives that exist. Debian lists Polly's without shipping them.
    pub archives: Vec<String>,
    /// The output of `--link-static --system-libs`.
    pub system_libraries: String,
}

const QUESTIONS: [&str; 8] = [
    "--prefix",
    "--bindir",
    "--includedir",
    "--libdir",
    "--host-target",
    "--assertion-mode",
    "--has-rtti",
    "--cxxflags",
];

fn ask(config: &Path, arguments: &[&str]) -> Result<String, Reason> {
    let output = Command::new(config).args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("cannot be run: {error}"))?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        let first_line = errors.lines().next().unwrap_or("no message");
        return Err(format!("failed ({}): {first_line}", output.status));
    }
    String::from_utf8(output.stdout).map_err(|_| "names a path that is not UTF-8".to_owned())
}

/// Asked before anything else, because old releases lack some of the other questions.
pub fn version_of(config: &Path) -> Result<Version, Reason> {
    let answer = ask(config, &["--version"])?;
    let first_line = answer.lines().next().unwrap_or_default();
    Version::parse(first_line).ok_or_else(|| format!("gives `{first_line}` as its version"))
}

impl Install {
    pub fn probe(config: &Path, version: Version) -> Result<Self, Reason> {
        let answers = ask(config, &QUESTIONS)?;
        let answers: Vec<_> = answers.lines().map(str::trim).collect();
        let [prefix, bin_dir, include_dir, lib_dir, triple, assertions, rtti, cxxflags] =
            answers[..]
        else {
            return Err(format!("does not answer `{}` line by line", QUESTIONS.join(" ")));
        };
        // Asking about a kind of library that is not installed is an error to llvm-config.
        let about = |mode, question| ask(config, &[mode, question]).unwrap_or_default();
        let existing = |mode| -> Vec<String> {
            let exists = |name: &&str| {
                [lib_dir, bin_dir].iter().any(|folder| Path::new(folder).join(name).is_file())
            };
            about(mode, "--libnames").split_whitespace().filter(exists).map(str::to_owned).collect()
        };
        Ok(Self {
            config: config.to_owned(),
            version,
            prefix: prefix.into(),
            bin_dir: bin_dir.into(),
            include_dir: include_dir.into(),
            lib_dir: lib_dir.into(),
            triple: triple.to_owned(),
            has_assertions: assertions == "ON",
            has_rtti: rtti == "YES",
            cxxflags: cxxflags.to_owned(),
            shared_libraries: existing("--link-shared"),
            archives: existing("--link-static"),
            system_libraries: about("--link-static", "--system-libs").trim().to_owned(),
        })
    }

    pub fn has_headers(&self) -> bool {
        let headers = ["llvm-c/Core.h", "llvm/IR/IRBuilder.h"];
        headers.iter().all(|header| self.include_dir.join(header).is_file())
    }

    pub fn offers(&self, linkage: Linkage, platform: &Platform) -> bool {
        match linkage {
            // LLVM-C.dll lacks the C++ API, which the adaptor needs.
            Linkage::Shared => platform.family != Family::Msvc && !self.shared_libraries.is_empty(),
            Linkage::Static => self.archives.iter().any(|name| name.contains("LLVMCore.")),
        }
    }

    /// The header folders: two of them for an LLVM that is used in its build tree.
    pub fn include_dirs(&self) -> Vec<PathBuf> {
        let listed = self.listed_flags().filter_map(|flag| Some(flag.strip_prefix("-I")?.into()));
        std::iter::once(self.include_dir.clone()).chain(listed).collect()
    }

    /// The flags, other than header folders, that C++ needs to agree with this LLVM's ABI.
    pub fn abi_flags(&self, platform: &Platform) -> Vec<String> {
        let (standard, fixed, no_rtti): (_, &[&str], _) = match platform.family {
            Family::Msvc => ("/std:c++", &["/EHs-c-", "/Zc:__cplusplus"], "/GR-"),
            _ => ("-std=c++", &["-fno-exceptions"], "-fno-rtti"),
        };
        let matters = |flag: &String| ["-D", "-U", "-stdlib="].iter().any(|s| flag.starts_with(s));
        std::iter::once(format!("{standard}{}", self.cxx_standard()))
            .chain(fixed.iter().map(|&flag| flag.to_owned()))
            .chain((!self.has_rtti).then(|| no_rtti.to_owned()))
            // `--cxxflags` leaves this out, but inline functions in the headers depend on it.
            .chain((!self.has_assertions).then(|| "-DNDEBUG".to_owned()))
            .chain(self.listed_flags().filter(matters))
            .collect()
    }

    /// The adaptor's own standard, or a later one that this LLVM was built with.
    fn cxx_standard(&self) -> u32 {
        const OURS: u32 = 17;
        let year = |flag: String| {
            flag.get(1..)?.strip_prefix("std")?.split_once("++")?.1.parse::<u32>().ok()
        };
        self.listed_flags().filter_map(year).fold(OURS, u32::max)
    }

    pub fn uses_libcxx(&self) -> bool {
        self.listed_flags().any(|flag| flag == "-stdlib=libc++")
    }

    /// `--cxxflags` without the main header folder, whose name may hold spaces.
    fn listed_flags(&self) -> impl Iterator<Item = String> {
        let flags = self.cxxflags.replacen(&format!("-I{}", self.include_dir.display()), "", 1);
        flags.split_whitespace().map(str::to_owned).collect::<Vec<_>>().into_iter()
    }
}
