//! Why the build cannot go on, in the words that the user sees.

use std::fmt;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Problem>;

/// What is wrong, the evidence, and what to do about it.
#[derive(Debug)]
pub struct Problem {
    summary: String,
    details: Vec<String>,
    fixes: Vec<String>,
}

impl Problem {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), details: Vec::new(), fixes: Vec::new() }
    }

    pub fn file(action: &str, path: &Path, error: &std::io::Error) -> Self {
        Self::new(format!("cannot {action} {}: {error}", path.display()))
    }

    pub fn details(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(lines);
        self
    }

    /// Adds one way out; the user needs only one of them.
    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fixes.push(fix.into());
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)?;
        for line in &self.details {
            write!(f, "\n  {line}")?;
        }
        for (index, fix) in self.fixes.iter().enumerate() {
            write!(f, "\n{} {fix}", if index == 0 { "To fix it," } else { "Or" })?;
        }
        Ok(())
    }
}

pub fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|error| Problem::file("create", path, &error))
}

/// Writes a file, and creates its folder if need be.
pub fn write_file(path: &Path, contents: &str) -> Result<()> {
    create_folder(path.parent().unwrap_or(path))?;
    std::fs::write(path, contents).map_err(|error| Problem::file("write", path, &error))
}
