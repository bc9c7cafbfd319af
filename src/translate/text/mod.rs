//! The text format.

pub(crate) mod read;
pub(crate) mod write;
