//! What it costs to leave something out.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, fail};

/// What a loss costs. What would change a result or the ABI is never lost, but refused.
///
/// `Display` and `FromStr` use the names `hint`, `debug-info`, `hardening` and `instrumentation`.
///
/// ```
/// # #[cfg(feature = "llvm")] {
/// use llvm_compat::translate::{Dialect, LossClass, Options, convert};
/// use llvm_compat::{ErrorKind, Module};
///
/// let new = Module::parse("define void @f() shadowcallstack { ret void }")?.to_bitcode()?;
/// let old = convert(&new, Dialect::llvm(5)?)?;
/// assert_eq!(old.report().losses()[0].class(), LossClass::Hardening);
///
/// let hardened = Options::new(Dialect::llvm(5)?).deny("hardening".parse()?);
/// assert_eq!(convert(&new, hardened).unwrap_err().kind(), ErrorKind::Loss);
/// # }
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LossClass {
    /// The code may be slower or larger.
    Hint,
    /// A debugger shows less.
    DebugInfo,
    /// A defence against attacks is gone or weaker, such as branch protection or a stack guard.
    Hardening,
    /// A sanitizer, profiler, tracer or patcher sees less.
    Instrumentation,
}

impl LossClass {
    /// Every class.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Hint, Self::DebugInfo, Self::Hardening, Self::Instrumentation].into_iter()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::DebugInfo => "debug-info",
            Self::Hardening => "hardening",
            Self::Instrumentation => "instrumentation",
        }
    }
}

impl fmt::Display for LossClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for LossClass {
    type Err = Error;

    #[track_caller]
    fn from_str(name: &str) -> Result<Self> {
        let Some(class) = Self::all().find(|class| class.name() == name) else {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            fail!(InvalidArgument, "`{name}` is no class of loss; there are {}", names.join(", "));
        };
        Ok(class)
    }
}
