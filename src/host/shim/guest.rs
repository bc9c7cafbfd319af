//! The release that a pinned crate believes it has, and the hosts that can stand in for it.

use super::super::install::Reason;
use super::super::problem::{Problem, Result};
use super::super::version::{
    NEWEST_SUPPORTED, NEWEST_WITH_TYPED_POINTERS, OLDEST_SUPPORTED, Version,
};

/// Guests before this release have typed pointers, and hosts before it crash on opaque ones.
const FIRST_OPAQUE: u32 = 15;
/// The last patch of each release, which a guest gives as its version. It has that release's fixes.
const VERSIONS: [(u32, u32, u32); 10] = [
    (14, 0, 6),
    (15, 0, 7),
    (16, 0, 6),
    (17, 0, 6),
    (18, 1, 8),
    (19, 1, 7),
    (20, 1, 8),
    (21, 1, 8),
    (22, 1, 2),
    (23, 1, 4),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guest {
    pub major: u32,
    /// Whether the crate is known to use typed pointers.
    pub is_typed: bool,
}

impl Guest {
    pub fn new(major: u32) -> Result<Self> {
        let wanted = format!("wanted a guest from LLVM {OLDEST_SUPPORTED} to {NEWEST_SUPPORTED}");
        if major < OLDEST_SUPPORTED {
            return Err(Problem::new(format!(
                "{wanted}, but LLVM {major} is older: no host has the functions that it had"
            ))
            .fix(format!("move the crate to the llvm-sys or inkwell for LLVM {OLDEST_SUPPORTED}"))
            .fix(format!("install LLVM {major} itself")));
        }
        if major > NEWEST_SUPPORTED {
            let problem = Problem::new(format!("{wanted}, but this llvm-compat knows no {major}"));
            // The version of llvm-sys is LLVM's major and minor in one number.
            return Err(match major / 10 {
                meant @ OLDEST_SUPPORTED..=NEWEST_SUPPORTED => {
                    problem.fix(format!("say {meant}, the release that llvm-sys {major} is for"))
                }
                _ => problem.fix("update llvm-compat").fix(format!("install LLVM {major} itself")),
            });
        }
        Ok(Self { major, is_typed: major < FIRST_OPAQUE })
    }

    /// Reads `18`, `18.1` or `18.1.8`.
    pub fn parse(text: &str) -> Result<Self> {
        match text.parse().ok().or(Version::parse(text).map(|version| version.major)) {
            Some(major) => Self::new(major),
            None => Err(Problem::new(format!("the guest `{text}` is not a release of LLVM"))
                .fix("give the major version that the crate pins, such as 18")),
        }
    }

    pub fn may_be_typed(major: u32) -> bool {
        major <= NEWEST_WITH_TYPED_POINTERS
    }

    pub fn oldest_host(&self) -> u32 {
        self.major.min(FIRST_OPAQUE)
    }

    pub fn newest_host(&self) -> u32 {
        if self.is_typed { NEWEST_WITH_TYPED_POINTERS } else { NEWEST_SUPPORTED }
    }

    pub fn check_host(&self, host: u32) -> std::result::Result<(), Reason> {
        match host {
            _ if host < self.oldest_host() => Err("has no opaque pointers that work".into()),
            _ if host <= self.newest_host() => Ok(()),
            _ if self.is_typed => Err("has no typed pointers".into()),
            _ => Err("is newer than this llvm-compat knows".into()),
        }
    }

    /// What to do about a machine that has none of the guest's hosts, other than installing one.
    pub fn advice(&self) -> Option<&'static str> {
        self.is_typed.then_some(
            "move the crate to opaque pointers and LLVM 15 or later; it then runs on every host \
             from 15",
        )
    }
}

/// A guest on a host, by their major versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    pub guest: u32,
    pub host: u32,
}

impl Pair {
    pub fn is_same_release(self) -> bool {
        self.guest == self.host
    }

    /// Whether just one of the two has what changed in `release`.
    pub fn crosses(self, release: u32) -> bool {
        (self.guest < release) != (self.host < release)
    }

    pub fn guest_version(self) -> Version {
        let known = VERSIONS.into_iter().find(|version| version.0 == self.guest);
        let (major, minor, patch) = known.unwrap_or((self.guest, 1, 0));
        Version { major, minor, patch }
    }
}
