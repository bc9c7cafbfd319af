//! The two ways in which LLVM IR spells pointer types.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, fail};

/// Whether pointer types in IR name their pointee.
///
/// ```
/// use llvm_compat::Pointers;
///
/// assert_eq!("typed".parse::<Pointers>()?, Pointers::Typed);
/// assert_eq!(Pointers::Opaque.to_string(), "opaque");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pointers {
    /// `i32*`, which LLVM has up to release 16.
    Typed,
    /// `ptr`, which LLVM has from release 14 on.
    Opaque,
}

impl fmt::Display for Pointers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Typed => "typed",
            Self::Opaque => "opaque",
        })
    }
}

impl FromStr for Pointers {
    type Err = Error;

    #[track_caller]
    fn from_str(text: &str) -> Result<Self> {
        match text {
            "typed" => Ok(Self::Typed),
            "opaque" => Ok(Self::Opaque),
            _ => fail!(InvalidArgument, "pointers are `typed` or `opaque`, not `{text}`"),
        }
    }
}
