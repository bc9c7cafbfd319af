//! Static libraries, which Rust's rlibs are too. They are read and written a member at a time.

mod read;
mod thin;
mod write;

use crate::error::{Error, ErrorKind};
pub(crate) use read::{Archive, Source};
pub use thin::ThinFolder;
pub(crate) use write::{NewMember, write};

/// How an archive stores long names and its index of symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Gnu,
    /// Darwin's too.
    Bsd,
    Coff,
}

const HEADER_BYTES: u64 = size_of::<object::archive::Header>() as u64;

fn unreadable(error: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read it: {error}"))
}
