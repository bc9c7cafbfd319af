//! The files that hold a module, or are mistaken for one.

#[cfg(feature = "archives")]
pub(crate) mod archive;
#[cfg(feature = "archives")]
pub(crate) mod elf;
mod foreign;
#[cfg(feature = "archives")]
pub(crate) mod objects;
pub(crate) mod wrapper;

pub(crate) use foreign::Foreign;
#[cfg(feature = "archives")]
pub(crate) use foreign::{is_archive, is_object};
