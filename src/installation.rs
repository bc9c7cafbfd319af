//! The LLVM that the build found.

use std::fmt;
use std::path::Path;

use crate::Pointers;
use crate::sys::compat;

/// A release of LLVM. It prints in full, as `17.0.6`.
///
/// ```
/// let version = llvm_compat::version();
/// let (major, minor, patch) = (version.major(), version.minor(), version.patch());
/// assert_eq!(version.to_string(), format!("{major}.{minor}.{patch}"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    major: u32,
    minor: u32,
    patch: u32,
}

impl Version {
    /// The 17 of 17.0.6.
    pub const fn major(self) -> u32 {
        self.major
    }

    /// The 0 of 17.0.6.
    pub const fn minor(self) -> u32 {
        self.minor
    }

    /// The 6 of 17.0.6.
    pub const fn patch(self) -> u32 {
        self.patch
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}.{}", self.major, self.minor, self.patch))
    }
}

/// The release of the LLVM that this crate was built against.
///
/// ```
/// assert!(llvm_compat::version().major() >= 14);
/// ```
#[doc(alias = "get_llvm_version")]
pub fn version() -> Version {
    let mut numbers = env!("LLVM_COMPAT_HOST_VERSION").split(|c: char| !c.is_ascii_digit());
    let mut next = || numbers.next().and_then(|digits| digits.parse().ok()).unwrap_or(0);
    Version { major: next(), minor: next(), patch: next() }
}

/// Where the LLVM that this crate was built against is installed, and how it is linked.
///
/// ```
/// use llvm_compat::{LinkMode, host, version};
///
/// assert_eq!(host().version(), version());
/// assert!(host().link_mode() != LinkMode::Static || host().library().is_none());
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Host;

/// The LLVM that this crate was built against.
///
/// ```
/// assert!(llvm_compat::host().prefix().is_dir());
/// ```
pub fn host() -> Host {
    Host
}

impl Host {
    /// Its release, as [`version`] gives it.
    pub fn version(self) -> Version {
        version()
    }

    /// Its install prefix on the machine of the build.
    pub fn prefix(self) -> &'static Path {
        Path::new(env!("LLVM_COMPAT_HOST_PREFIX"))
    }

    /// How it is linked.
    pub fn link_mode(self) -> LinkMode {
        match env!("LLVM_COMPAT_HOST_LINK") {
            "shared" => LinkMode::Shared,
            "static" => LinkMode::Static,
            _ => LinkMode::LlvmSys,
        }
    }

    /// The shared library, if it is linked as one.
    pub fn library(self) -> Option<&'static Path> {
        Some(env!("LLVM_COMPAT_HOST_LIBRARY")).filter(|path| !path.is_empty()).map(Path::new)
    }
}

/// How the host gets into the program. It prints as `shared`, `static` or `llvm-sys`.
/// [`Host`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LinkMode {
    /// As a shared library.
    Shared,
    /// From static archives.
    Static,
    /// The program's own llvm-sys links it.
    LlvmSys,
}

impl fmt::Display for LinkMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Shared => "shared",
            Self::Static => "static",
            Self::LlvmSys => "llvm-sys",
        })
    }
}

impl Pointers {
    /// The modes that a [`Module`](crate::Module) can have on this host.
    ///
    /// ```
    /// use llvm_compat::Pointers;
    ///
    /// assert!(Pointers::available().contains(&Pointers::Opaque));
    /// ```
    pub fn available() -> &'static [Pointers] {
        compat::POINTER_MODES
    }
}

/// The mode of new modules: typed on LLVM 14 and 15 and opaque from 16, unless
/// `LLVM_COMPAT_POINTERS` said otherwise at build time.
impl Default for Pointers {
    fn default() -> Self {
        match env!("LLVM_COMPAT_HOST_POINTERS") {
            "typed" => Self::Typed,
            _ => Self::Opaque,
        }
    }
}
