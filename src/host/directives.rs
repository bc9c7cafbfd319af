//! The lines that a build script prints for Cargo.

use std::fmt;
use std::path::Path;

#[derive(Debug, Default)]
pub struct Directives(Vec<String>);

impl Directives {
    pub fn add(&mut self, key: &str, value: impl fmt::Display) {
        // A line break in a path must not start a directive of its own.
        self.0.push(format!("cargo::{key}={value}").replace(['\n', '\r'], " "));
    }

    pub fn warn(&mut self, message: &str) {
        message.lines().for_each(|line| self.add("warning", line));
    }

    pub fn append(&mut self, mut others: Self) {
        self.0.append(&mut others.0);
    }

    /// The warnings, for a caller that is not Cargo.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|line| line.strip_prefix("cargo::warning="))
    }

    pub fn watch(&mut self, path: &Path) {
        self.add("rerun-if-changed", path.display());
    }
}

impl fmt::Display for Directives {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
