//! What a module is lowered for, and how lowering says no.

use super::triple::Triple;
use crate::error::{Error, ErrorKind, Result};
use crate::translate::Dialect;
use crate::translate::dialect::{Capability, Release, Row, Span};
use crate::translate::model::{DataLayout, Module};

pub(crate) struct Target {
    pub dialect: Dialect,
    /// The release whose rules the input follows.
    pub source: Release,
    pub triple: Triple,
    pub layout: DataLayout,
}

/// A construct, with the releases that have it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Construct {
    pub name: &'static str,
    pub span: Span,
}

impl<R: Row> From<R> for Construct {
    fn from(row: R) -> Self {
        Self { name: row.description(), span: row.span() }
    }
}

impl Target {
    /// With the data layout that the module has now.
    pub fn new(module: &Module, dialect: Dialect) -> Result<Self> {
        Ok(Self {
            dialect,
            source: source_release(module),
            triple: Triple::new(&module.triple),
            layout: DataLayout::parse(&module.data_layout)?,
        })
    }

    #[inline]
    pub fn has(&self, row: impl Row) -> bool {
        self.dialect.has(row)
    }

    #[inline]
    pub fn within(&self, span: Span) -> bool {
        span.contains(self.dialect.release())
    }

    /// Whether the dialect is older than the input. If not, it has all that it has in the very
    /// form that the input uses, or upgrades that form as it reads.
    pub fn is_older(&self) -> bool {
        self.dialect.release() < self.source
    }

    /// Refuses the construct unless the dialect has it.
    #[inline]
    pub fn require(&self, construct: impl Into<Construct>) -> Result<()> {
        let Construct { name, span } = construct.into();
        if self.within(span) { Ok(()) } else { Err(self.refusal(name, span)) }
    }

    /// Refuses the first capability that is used and that the dialect lacks.
    #[inline]
    pub fn require_each(&self, uses: impl IntoIterator<Item = (bool, Capability)>) -> Result<()> {
        uses.into_iter().filter(|(used, _)| *used).try_for_each(|(_, needed)| self.require(needed))
    }

    #[cold]
    pub fn refusal(&self, construct: &str, span: Span) -> Error {
        self.refusal_because(construct, &span.advice(self.dialect.release()))
    }

    #[cold]
    pub fn refusal_because(&self, construct: &str, reason: &str) -> Error {
        let message = format!("{construct} has no form in dialect {}; {reason}", self.dialect);
        Error::new(ErrorKind::Unsupported, message)
    }
}

pub(super) fn source_release(module: &Module) -> Release {
    Release::major(module.source_release.try_into().unwrap_or(u16::MAX))
}
