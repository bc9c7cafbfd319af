//! The text format.

pub(crate) mod write;
