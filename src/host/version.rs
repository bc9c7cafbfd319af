//! LLVM's version numbers, and which of them are supported.

use std::fmt;

pub const OLDEST_SUPPORTED: u32 = 14;
/// Newer releases are tried, with a warning.
pub const NEWEST_SUPPORTED: u32 = 23;
/// The newest release that the stable channels of package managers have with its headers.
pub const NEWEST_PACKAGED: u32 = 22;
pub const NEWEST_TYPED_BY_DEFAULT: u32 = 15;
pub const NEWEST_WITH_TYPED_POINTERS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl Version {
    /// Reads `17.0.6`, and what development builds print: `23.0.0git`, `19.1.0-rc2`, `3.4`.
    pub fn parse(text: &str) -> Option<Self> {
        let numeric = text.trim().split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
        let mut parts = numeric.split('.').map(|part| part.parse().ok());
        let (major, minor) = (parts.next()??, parts.next()??);
        Some(Self { major, minor, patch: parts.next().flatten().unwrap_or(0) })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}
