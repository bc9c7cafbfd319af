//! The passes of the readers that are not LLVM itself. A reader's profile names those that it needs.

pub(crate) mod nvvm;
pub(crate) mod spir;
