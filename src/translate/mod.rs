//! Rewrites bitcode from one LLVM release for another, with no call into LLVM.

#![forbid(unsafe_code)]

pub(crate) mod declared;
pub(crate) mod dialect;

pub use dialect::Dialect;
