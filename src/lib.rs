//! One safe API for LLVM 14 to 22 with typed or opaque pointers, and an IR translator for
//! readers that stay on older releases.

mod error;
mod pointers;
pub mod translate;

pub use error::{Error, ErrorKind, Result};
pub use pointers::Pointers;
