//! Rewrites bitcode from one LLVM release for another, with no call into LLVM.

#![forbid(unsafe_code)]

pub(crate) mod declared;
pub(crate) mod dialect;
mod lower;
pub(crate) mod model;
mod nvvm;
mod options;
mod report;
mod retype;
mod spir;

pub use dialect::Dialect;
pub use options::{Format, Options};
pub use report::{Loss, Output, Report};
