//! Why a program does not compile.

use std::path::Path;

use super::syntax::Position;

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub enum Error {
    /// A mistake in the program.
    Source(Position, String),
    /// A mistake in this compiler, which llvm-compat caught at the faulty call.
    Llvm(llvm_compat::Error),
    Io(std::io::Error),
}

impl Error {
    pub fn describe(&self, path: &Path) -> String {
        let path = path.display();
        match self {
            Self::Source(at, message) => format!("{path}:{}:{}: {message}", at.line, at.column),
            Self::Llvm(error) => format!("{path}: internal error: {error}"),
            Self::Io(error) => format!("{path}: {error}"),
        }
    }
}

impl From<llvm_compat::Error> for Error {
    fn from(error: llvm_compat::Error) -> Self {
        Self::Llvm(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

/// Returns an error about a position in the source.
macro_rules! reject {
    ($at:expr, $($message:tt)+) => {
        return Err(super::error::Error::Source($at, format!($($message)+)))
    };
}
pub(super) use reject;
