//! The bitcode format: its bitstream, its records, its reader and its writer.

pub(crate) mod read;
pub(crate) mod records;
pub(crate) mod stream;
pub(crate) mod write;
