//! How a reader differs from the release of LLVM that it is built on. Passes ask these fields, and
//! never which reader they serve.

use super::Capability;
use crate::translate::catalog::Intrinsic;
use crate::translate::catalog::patterns::is_among;

pub(crate) struct Profile {
    /// The name of its dialect; `None` for LLVM itself, whose dialects have numbers.
    pub name: Option<&'static str>,
    /// The constructs of its release that it does not take.
    pub lacks: &'static [Capability],
    /// The constructs of later releases that it takes.
    pub adds: &'static [Capability],
    /// The intrinsics of its release that it compiles, if need be after its own passes; `None` for
    /// all. Lowering treats any other as one that the release lacks.
    pub intrinsics: Option<&'static [&'static [Intrinsic]]>,
    /// How the names start of the intrinsics that it defines in its own way. Lowering leaves them
    /// to its passes.
    pub own_prefix: Option<&'static str>,
    /// Those that it has, as patterns for what follows the prefix.
    pub own_intrinsics: &'static [&'static str],
    /// The only data layout that it takes.
    pub data_layout: Option<&'static str>,
    pub maths: Maths,
    /// Properties of CUDA kernels that its release lacks, each with its annotations.
    pub annotations: &'static [(&'static str, &'static [&'static str])],
    /// The version of its IR that a module must state, if any.
    pub ir_version: &'static [u64],
    /// Whether linkers read its bitcode, with wrappers and several modules to a file.
    pub has_linker: bool,
    /// Why something that its release has is refused.
    pub refusal: &'static str,
    /// The names of its own passes. The pipeline decides their order.
    pub passes: &'static [&'static str],
}

/// The library that does the maths for which there is no intrinsic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Maths {
    C,
    OpenCl,
    Libdevice,
}

impl Profile {
    #[inline]
    pub(super) fn exception(&self, capability: Capability) -> Option<bool> {
        if self.lacks.contains(&capability) {
            return Some(false);
        }
        self.adds.contains(&capability).then_some(true)
    }

    /// Whether it compiles an intrinsic that its release has.
    pub fn compiles(&self, intrinsic: Intrinsic) -> bool {
        self.intrinsics.is_none_or(|lists| lists.iter().any(|list| list.contains(&intrinsic)))
    }

    /// What follows the prefix in a name that is the reader's own to define.
    pub fn own_name<'a>(&self, symbol: &'a [u8]) -> Option<&'a str> {
        str::from_utf8(symbol).ok()?.strip_prefix(self.own_prefix?)
    }

    /// Takes what [`Self::own_name`] gives.
    pub fn has_own(&self, name: &str) -> bool {
        self.own_intrinsics.iter().any(|patterns| is_among(patterns, name))
    }
}
