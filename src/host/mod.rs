//! Choosing an installed LLVM (the *host*), compiling C++ against its headers, and planning the
//! link. The build script and the command line share this; it is no part of the library.
//! `tests/host` tests it.

pub mod advice;
pub mod compiler;
pub mod directives;
pub mod elf;
pub mod environment;
pub mod install;
pub mod library_names;
pub mod link;
pub mod objects;
pub mod places;
pub mod platform;
pub mod problem;
pub mod search;
pub mod settings;
pub mod shim;
pub mod version;

pub use environment::Environment;
