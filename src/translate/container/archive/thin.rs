//! The members of a thin archive, which are files of their own.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::unreadable;
use crate::error::{Result, fail};

/// Where the members of a thin archive may be read from. A member whose path or symbolic link
/// leads elsewhere is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ThinFolder {
    base: PathBuf,
    root: PathBuf,
}

impl ThinFolder {
    /// The folder that the archive is in. Its members may lie there or below.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let base = folder.into();
        Self { root: base.clone(), base }
    }

    /// Lets them lie anywhere within `root` instead, as those named `../objects/a.o` need.
    pub fn within(self, root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), ..self }
    }

    pub(super) fn open(&self, name: &[u8]) -> Result<File> {
        let Ok(name) = str::from_utf8(name) else { fail!(Unsupported, "its path is not UTF-8") };
        let real = |path: &Path| path.canonicalize().map_err(unreadable);
        let path = real(&self.base.join(name))?;
        if !path.starts_with(real(&self.root)?) {
            fail!(
                InvalidArgument,
                "it lies outside {}, the folder from which a thin archive's members may be read \
                 (`--thin-root`, or `ThinFolder::within`)",
                self.root.display()
            );
        }
        if !path.is_file() {
            fail!(InvalidArgument, "it is not a regular file");
        }
        File::open(path).map_err(unreadable)
    }
}
