//! Releases of LLVM, and runs of them.

use std::fmt;

/// A release of LLVM that changed the IR: `3.2` to `3.9`, then each major version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Release {
    tenths: u16,
}

impl Release {
    pub const OLDEST: Self = Self::number(3.2);
    /// The newest release that is written.
    pub const NEWEST: Self = Self::major(23);
    /// The newest release that is read.
    pub const NEWEST_READ: Self = Self::major(23);
    /// From here on only the major version counts.
    const FIRST_WITHOUT_MINOR: Self = Self::major(4);
    const FUTURE: Self = Self { tenths: u16::MAX };

    pub const fn major(major: u16) -> Self {
        Self { tenths: major.saturating_mul(10) }
    }

    /// The release as tables spell it, such as `3.8` or `14.0`.
    pub const fn number(number: f64) -> Self {
        Self { tenths: (number * 10.0 + 0.5) as u16 }
    }

    /// `None` after the newest that is written.
    pub fn next(self) -> Option<Self> {
        let next = if self < Self::FIRST_WITHOUT_MINOR {
            Self { tenths: self.tenths + 1 }
        } else {
            self.next_major()
        };
        (next <= Self::NEWEST).then_some(next)
    }

    pub fn next_major(self) -> Self {
        Self::major(self.tenths / 10 + 1)
    }

    pub const fn major_number(self) -> u32 {
        self.tenths as u32 / 10
    }

    /// The release of a version as tools print it, such as `14.0.6`, `3.8.1` or `23.0.0git`.
    pub fn of_version(version: &str) -> Option<Self> {
        let end = version.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(version.len());
        let (numbers, suffix) = version.split_at(end);
        let numbers: Vec<u16> =
            numbers.split('.').map(str::parse).collect::<Result<_, _>>().ok()?;
        let release = match numbers[..] {
            [_] | [_, _] if !suffix.is_empty() => return None,
            [3, minor @ ..=9] | [3, minor @ ..=9, _] => Self { tenths: 30 + minor },
            [major] | [major, _] | [major, _, _] if major >= 4 => Self::major(major),
            _ => return None,
        };
        Some(release)
    }

    /// The releases that are written, oldest first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let all = (Self::OLDEST.tenths..=Self::NEWEST.tenths).map(|tenths| Self { tenths });
        all.filter(|release| *release < Self::FIRST_WITHOUT_MINOR || release.tenths % 10 == 0)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tenths % 10 {
            0 => write!(f, "{}", self.major_number()),
            minor => write!(f, "{}.{minor}", self.major_number()),
        }
    }
}

/// The releases that have some construct, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Releases {
    pub first: Release,
    pub last: Release,
}

impl Releases {
    pub const ALWAYS: Self = Self::since(Release::OLDEST);

    pub const fn since(first: Release) -> Self {
        Self { first, last: Release::FUTURE }
    }

    pub const fn until(self, last: Release) -> Self {
        Self { first: self.first, last }
    }

    #[inline]
    pub fn contains(self, release: Release) -> bool {
        self.first <= release && release <= self.last
    }

    /// The end of a message that refuses the construct for `release`: where to find it instead.
    pub fn advice(self, release: Release) -> String {
        if self.first > Release::NEWEST {
            format!("no dialect has it, since it came with LLVM {}", self.first)
        } else if release > self.last {
            format!("the dialects that have it are {} to {}", self.first, self.last)
        } else {
            format!("the oldest dialect that has it is {}", self.first)
        }
    }
}

/// A [`Releases`] from `releases!(3.8)` or `releases!(14, 16)`.
macro_rules! releases {
    ($first:literal $(, $last:literal)?) => {
        const {
            use $crate::translate::catalog::{Release, Releases};
            Releases::since(Release::number($first as f64))$(.until(Release::number($last as f64)))?
        }
    };
}
pub(crate) use releases;
