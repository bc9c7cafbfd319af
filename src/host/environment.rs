//! The variables and the file system that the search sees.
//!
//! Each variable that is read is noted, so Cargo reruns the build script for exactly those that had
//! a say: `PATH` counts only if no prefix was given.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::problem::{Problem, Result};

pub struct Environment {
    variables: BTreeMap<String, OsString>,
    root: PathBuf,
    names_read: RefCell<BTreeSet<String>>,
}

impl Environment {
    /// `root` stands for `/` in the usual places of installs.
    pub fn new(variables: impl IntoIterator<Item = (String, OsString)>, root: &Path) -> Self {
        let variables = variables.into_iter().filter(|(_, value)| !value.is_empty()).collect();
        Self { variables, root: root.to_owned(), names_read: RefCell::default() }
    }

    pub fn of_process() -> Self {
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            let name = name.into_string().ok()?;
            // Windows spells it `Path`.
            Some((if name.eq_ignore_ascii_case("PATH") { "PATH".into() } else { name }, value))
        });
        Self::new(variables, Path::new("/"))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A variable that the user sets. An empty one counts as unset.
    pub fn get(&self, name: &str) -> Result<Option<&str>> {
        let not_text = || Problem::new(format!("{name} is not valid UTF-8"));
        self.get_os(name).map(|value| value.to_str().ok_or_else(not_text)).transpose()
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.get_os(name).map(PathBuf::from)
    }

    /// A path that the user sets for a build script.
    pub fn absolute_path(&self, name: &str) -> Result<Option<PathBuf>> {
        match self.path(name) {
            Some(path) if path.is_relative() => Err(Problem::new(format!(
                "{name} is `{}`, but it must be an absolute path: Cargo does not run build scripts \
                 in your folder",
                path.display()
            ))
            .fix("give the whole path; in .cargo/config.toml, `relative = true` makes one")),
            path => Ok(path),
        }
    }

    /// The folders on the `PATH`.
    pub fn search_path(&self) -> Vec<PathBuf> {
        self.get_os("PATH").map(|path| std::env::split_paths(path).collect()).unwrap_or_default()
    }

    fn get_os(&self, name: &str) -> Option<&OsString> {
        self.note(name);
        self.variables.get(name)
    }

    /// Notes a variable that another crate reads for us.
    pub fn note(&self, name: &str) {
        self.names_read.borrow_mut().insert(name.to_owned());
    }

    pub fn names_read(&self) -> BTreeSet<String> {
        self.names_read.borrow().clone()
    }

    /// A variable that Cargo sets, and so tracks by itself.
    pub fn cargo(&self, name: &str) -> Option<&str> {
        self.variables.get(name)?.to_str()
    }

    /// The flags that Cargo gives to rustc for this crate's target.
    pub fn rust_flags(&self) -> impl Iterator<Item = &str> {
        self.cargo("CARGO_ENCODED_RUSTFLAGS").into_iter().flat_map(|flags| flags.split('\x1f'))
    }

    pub fn has_feature(&self, feature: &str) -> bool {
        self.cargo(&format!("CARGO_FEATURE_{}", feature.to_uppercase().replace('-', "_"))).is_some()
    }

    pub fn out_dir(&self) -> PathBuf {
        self.variables.get("OUT_DIR").map(PathBuf::from).unwrap_or_default()
    }
}
