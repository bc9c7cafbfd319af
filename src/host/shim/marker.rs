//! Telling a shim prefix from an installed LLVM.

use std::fs;
use std::path::{Path, PathBuf};

/// In a shim prefix, this file holds the path of the host's `llvm-config`.
pub const FILE: &str = "llvm-compat-host";

/// The host's `llvm-config`, if `config` belongs to a shim prefix.
pub fn host_behind(config: &Path) -> Option<PathBuf> {
    let prefix = config.canonicalize().ok()?.ancestors().nth(2)?.to_owned();
    fs::read_to_string(prefix.join(FILE)).ok().map(PathBuf::from)
}
