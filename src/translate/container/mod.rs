//! The files that hold a module, or are mistaken for one.

mod foreign;

pub(crate) use foreign::Foreign;
