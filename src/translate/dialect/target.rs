//! What a module is lowered for, and how lowering says no.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::refusals::Refusals;
use super::{Capability, Dialect, Profile, Row};
use crate::error::{Error, ErrorKind, Result};
use crate::translate::catalog::{Architecture, Release, Releases, Triple, conventions, releases};
use crate::translate::model::{DataLayout, GlobalId, Module};

pub(crate) struct Target {
    pub dialect: Dialect,
    /// The release whose rules the input follows.
    pub source: Release,
    pub triple: Triple,
    pub layout: DataLayout,
    /// As in the options.
    pub back_end: Option<BFloats>,
    refusals: Mutex<Refusals>,
}

/// What a code generator can do with `bfloat`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code)] // For the LLVM-backed half.
pub(crate) enum BFloats {
    Unknown,
    Stored,
    Computed,
}

/// A construct, with the releases that have it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Construct {
    pub name: &'static str,
    pub releases: Releases,
}

impl<R: Row> From<R> for Construct {
    fn from(row: R) -> Self {
        Self { name: row.description(), releases: row.releases() }
    }
}

impl Target {
    /// With the data layout that the module has now.
    pub fn new(module: &Module, dialect: Dialect) -> Result<Self> {
        Ok(Self {
            dialect,
            source: module.source(),
            triple: Triple::new(&module.triple),
            layout: DataLayout::parse(&module.data_layout)?,
            back_end: None,
            refusals: Mutex::default(),
        })
    }

    #[inline]
    pub fn has(&self, row: impl Row) -> bool {
        self.dialect.has(row)
    }

    #[inline]
    pub fn profile(&self) -> &'static Profile {
        self.dialect.profile()
    }

    #[inline]
    pub fn within(&self, releases: Releases) -> bool {
        releases.contains(self.dialect.release())
    }

    /// Whether the input's release is among these and the dialect is not.
    #[inline]
    pub fn loses(&self, releases: Releases) -> bool {
        releases.contains(self.source) && !self.within(releases)
    }

    /// Whether the dialect is older than the input. If not, it has all that it has in the very
    /// form that the input uses, or upgrades that form as it reads.
    pub fn is_older(&self) -> bool {
        self.dialect.release() < self.source
    }

    /// Whether the input counts on what the code generators of these releases do, and the dialect's
    /// is not among them.
    #[inline]
    pub fn falls_short_of(&self, releases: Releases) -> bool {
        (releases.contains(self.source) || self.back_end.is_some()) && !self.within(releases)
    }

    /// Refuses the construct unless the dialect has it.
    #[inline]
    pub fn require(&self, construct: impl Into<Construct>) -> Result<()> {
        let Construct { name, releases } = construct.into();
        if self.within(releases) { Ok(()) } else { Err(self.refusal(name, releases)) }
    }

    /// Refuses a calling convention that came after the dialect.
    #[inline]
    pub fn require_convention(&self, number: u16) -> Result<()> {
        let mut known = conventions::find(number);
        if number == conventions::PRESERVE_ALL
            && self.triple.architecture == Architecture::AArch64
            && let Some(known) = &mut known
        {
            known.releases = releases!(17);
        }
        match known {
            Some(known) if self.is_older() && !self.within(known.releases) => {
                Err(self
                    .refusal(&format!("the calling convention `{}`", known.name), known.releases))
            }
            _ => Ok(()),
        }
    }

    /// Refuses the first capability that is used and that the dialect lacks.
    #[inline]
    pub fn require_each(&self, uses: impl IntoIterator<Item = (bool, Capability)>) -> Result<()> {
        for (used, needed) in uses {
            if used {
                self.require(needed)?;
            }
        }
        Ok(())
    }

    /// Puts a refusal of something in `place` aside, so that the pass can look for more. The
    /// conversion fails with all of them later. Any other error is given back, with its place.
    #[cold]
    pub fn defer(&self, module: &Module, place: GlobalId, error: Error) -> Result<()> {
        if error.kind() != ErrorKind::Unsupported {
            return Err(module.blame(error, place));
        }
        self.refusals().add(module, Some(place), error);
        Ok(())
    }

    /// Those that were put aside.
    pub fn refusals(&self) -> MutexGuard<'_, Refusals> {
        self.refusals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cold]
    pub fn refusal(&self, construct: &str, releases: Releases) -> Error {
        self.refusal_because(construct, &releases.advice(self.dialect.release()))
    }

    #[cold]
    pub fn refusal_because(&self, construct: &str, reason: &str) -> Error {
        let message = format!("{construct} has no form in dialect {}; {reason}", self.dialect);
        Error::new(ErrorKind::Unsupported, message).of_construct(construct)
    }
}
