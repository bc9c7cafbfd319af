//! The one error type of both halves of the crate.

mod facts;

use std::fmt;
use std::panic::Location;

use self::facts::Facts;
pub use self::facts::Position;

/// The result of every call in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong, for code that reacts to an [`Error`]. [`Error`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An operand, argument or result has the wrong type.
    TypeMismatch,
    /// A memory access does not fit the pointee that its pointer was declared with.
    PointeeMismatch,
    /// An index, name, option or other argument is not valid.
    InvalidArgument,
    /// A handle belongs to another module or function, or what it stood for was erased.
    InvalidHandle,
    /// The builder is at a place where the instruction cannot stand.
    InvalidPosition,
    /// A symbol is defined twice.
    DuplicateSymbol,
    /// A symbol or other item does not exist, or no longer does.
    NotFound,
    /// The input is not valid IR text or bitcode.
    Parse,
    /// The input is past one of the stated limits on size and nesting.
    LimitExceeded,
    /// The module breaks a rule of LLVM IR.
    Verify,
    /// The host LLVM, the target or the dialect lacks what was asked for.
    Unsupported,
    /// The translator cannot take this input as it is, but an LLVM can bring it forward: it is
    /// text, or bitcode older than LLVM 5.
    NeedsHost,
    /// A conversion would drop hints, and the options forbid that.
    Loss,
    /// LLVM failed while linking, optimising, generating code or loading it into the JIT.
    Backend,
    /// The process holds another LLVM than the one this crate was built against.
    HostConflict,
    /// The translator made an invalid module of a valid one. That is a fault of this crate, and
    /// nothing was written.
    Internal,
    /// A file cannot be read or written.
    Io,
}

/// A failure: its [kind](Error::kind), a [message](Error::message) in the user's terms, and the
/// [place](Error::location) of the call that failed. What the message names is also
/// [there as data](Error::construct), so no program has to parse it.
///
/// `Display` and `Debug` both give the message followed by the place, so an error returned from
/// `main` reads well.
///
/// ```
/// use llvm_compat::{ErrorKind, Pointers};
///
/// let error = "fat".parse::<Pointers>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidArgument);
/// assert!(error.message().ends_with("not `fat`"));
/// assert!(error.to_string().contains(error.location().file()));
/// ```
#[doc(alias = "BuilderError")]
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    location: &'static Location<'static>,
    culprit: Culprit,
    facts: Facts,
}

/// The parts of a module that an error of the translator is about, by their ids' indices.
#[derive(Clone, Copy, Default)]
pub(crate) struct Culprit {
    pub global: Option<usize>,
    pub instruction: Option<usize>,
}

impl Error {
    /// Every function between the public call and this one needs `#[track_caller]`; where that
    /// is not practical, the public call ends with [`Error::at`].
    #[cold]
    #[track_caller]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let (location, culprit) = (Location::caller(), Culprit::default());
        let (message, facts) = (message.into(), Facts::default());
        Self(Box::new(Details { kind, message, location, culprit, facts }))
    }

    /// Spares each use of `fail!` the code that makes a string.
    #[cold]
    #[track_caller]
    pub(crate) fn formatted(kind: ErrorKind, message: fmt::Arguments) -> Self {
        Self::new(kind, fmt::format(message))
    }

    /// Blames the call at `location`.
    #[cold]
    pub(crate) fn at(mut self, location: &'static Location<'static>) -> Self {
        self.0.location = location;
        for cause in &mut self.0.facts.causes {
            cause.0.location = location;
        }
        self
    }

    /// Puts `context` and a colon before the message.
    #[cold]
    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Says it in other words, and keeps its data.
    #[cold]
    pub(crate) fn with_message(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn in_global(mut self, index: usize) -> Self {
        self.0.culprit.global = Some(index);
        self
    }

    pub(crate) fn at_instruction(mut self, index: usize) -> Self {
        self.0.culprit.instruction = Some(index);
        self
    }

    pub(crate) fn culprit(&self) -> Culprit {
        self.0.culprit
    }

    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without the source location.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The call into this crate that failed.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.location
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (at {})", self.message(), self.location())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] of the given kind with a formatted message. Calls that add its data may follow
/// the kind, as in `fail!(TypeMismatch.found(ty), "…")`.
macro_rules! fail {
    ($kind:ident $(.$fact:ident($($value:expr),*))*, $($message:tt)+) => {
        return Err(
            $crate::Error::formatted($crate::ErrorKind::$kind, format_args!($($message)+))
                $(.$fact($($value),*))*
        )
    };
}
pub(crate) use fail;
